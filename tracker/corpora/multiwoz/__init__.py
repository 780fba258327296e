"""MultiWOZ 2.0, 2.1 and 2.4. They share slot ids and value lists, so one trained model serves all three."""

from tracker.corpora.multiwoz.dialogues import read_multiwoz, read_multiwoz_2_0, read_multiwoz_2_4

__all__ = ["read_multiwoz", "read_multiwoz_2_0", "read_multiwoz_2_4"]
