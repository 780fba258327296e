"""Training, which needs torch."""

from tracker.models.loading import require_torch

require_torch("Training")
