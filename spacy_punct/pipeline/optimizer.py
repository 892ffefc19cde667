"""The optimizer and schedule of a training config, as settings for torch's own optimizers."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Any

from spacy.util import registry
from thinc.api import Optimizer

from ..errors import ConfigError

if TYPE_CHECKING:
    from ..nn.optimizer import StepSettings


@dataclass(frozen=True)
class Schedule:
    """Warm up, hold the peak rate, then decay. Until it decays, a run can be made longer."""

    peak: float
    warmup_steps: int
    total_steps: int
    decay_steps: int

    def rate(self, step: int) -> float:
        rising = (step + 1) / max(self.warmup_steps, 1)
        falling = (self.total_steps - step) / max(self.decay_steps, 1)
        return self.peak * max(min(rising, falling, 1.0), 0.0)

    def __iter__(self) -> Iterator[float]:
        return map(self.rate, count())


class PunctOptimizer(Optimizer):
    """Adam for the pipeline's other components, with more settings for ours."""

    def __init__(
        self, schedule: Schedule, *, head_scale: float, muon: bool, weight_decay: float
    ) -> None:
        rates: Any = iter(schedule)
        super().__init__(rates, beta2=0.98, L2=weight_decay, use_averages=False)
        self.schedule, self.head_scale, self.muon = schedule, head_scale, muon


@registry.optimizers("spacy_punct.Optimizer.v1")
def make_optimizer(
    learn_rate: float,
    total_steps: int,
    warmup_steps: int = 100,
    decay_share: float = 0.3,
    head_scale: float = 1.0,
    weight_decay: float = 0.01,
    muon: bool = False,
) -> Optimizer:
    if total_steps < 1 or not 0 <= decay_share <= 1:
        raise ConfigError("total_steps must be at least 1, and decay_share between 0 and 1")
    warmup_steps = min(warmup_steps, total_steps // 5)
    schedule = Schedule(learn_rate, warmup_steps, total_steps, round(decay_share * total_steps))
    return PunctOptimizer(schedule, head_scale=head_scale, muon=muon, weight_decay=weight_decay)


def step_settings(optimizer: Optimizer, step: int) -> "StepSettings":
    """Our optimizer's rate follows the model's own step count, which survives a resume."""
    from ..nn.optimizer import StepSettings

    betas = (optimizer.b1, optimizer.b2)
    settings = StepSettings(
        optimizer.learn_rate, betas, optimizer.eps, optimizer.L2, optimizer.grad_clip
    )
    if not isinstance(optimizer, PunctOptimizer):
        return settings
    return settings._replace(
        learn_rate=optimizer.schedule.rate(step),
        head_scale=optimizer.head_scale,
        muon=optimizer.muon,
    )
