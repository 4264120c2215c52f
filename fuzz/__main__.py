from qfuzz.cli.main import main

main()
