"""What a front end's process needs from its first moment. This imports nothing slow."""

from wordle_pipeline.base import interrupts
