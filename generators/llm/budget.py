"""Keeps requests within a budget of tokens, also when several are in flight."""

from __future__ import annotations

import threading

from qfuzz.generators.llm.chat import Model, OverBudget, Prompt, Reply, Unavailable

SHARE = 40_000  # set aside for a request; more than the longest prompt and reply together


class TokenBudget:
    """Once less than a share is left, requests go one at a time. None is no limit."""

    def __init__(self, tokens: int | None) -> None:
        self.left, self._open, self._changed = tokens, 0, threading.Condition()

    def ask(self, model: Model, prompt: Prompt) -> Reply:
        """Raises what `Model.ask` does."""
        if self.left is None:
            return model.ask(prompt, None)
        with self._changed:
            self._changed.wait_for(lambda: not self._open or (self.left or 0) >= SHARE)
            if (share := min(self.left, SHARE)) <= 0:
                raise OverBudget
            self.left, self._open = self.left - share, self._open + 1
        cost = 0
        try:
            reply = model.ask(prompt, share)
            cost = reply.prompt_tokens + reply.reply_tokens
            return reply
        except Unavailable as error:
            cost = error.at_stake
            raise
        finally:
            with self._changed:
                self.left, self._open = self.left + share - cost, self._open - 1
                self._changed.notify_all()
