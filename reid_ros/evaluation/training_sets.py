"""Describes passes, and learns a method's settings from them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reid_ros.appearance.views import Descriptor, Views
from reid_ros.evaluation import calibration
from reid_ros.evaluation.calibration import Example, Pairs
from reid_ros.evaluation.image_sets import LabelledPass
from reid_ros.methods import make_descriptor, uses_cascade
from reid_ros.papers.derbel.boosting import candidates
from reid_ros.papers.derbel.cascade import Cascade, FeatureSet
from reid_ros.recordings.progress import progress
from reid_ros.settings import Settings


def described(passes: Sequence[LabelledPass], descriptor: Descriptor | FeatureSet) -> list[Example]:
    """Each pass's crops as views."""
    return [
        Example(p.person, p.camera, descriptor.describe(p.crops), p.height)
        for p in progress(passes, len(passes), "pass")
    ]


def halves(example: Example) -> list[Example]:
    """A pass as two, for a person who has only one."""
    middle = len(example.views) // 2
    return (
        [
            replace(example, views=example.views[part])
            for part in (slice(middle), slice(middle, None))
        ]
        if middle
        else [example]
    )


class Learner:
    """The configured method, before it is trained.

    For the cascade, that is every descriptor it might choose.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        cascade = uses_cascade(settings)
        self.features = (
            FeatureSet(candidates(settings.cascade.texture))
            if cascade
            else make_descriptor(settings)
        )

    def learn(self, examples: Sequence[Example], pairs: Pairs) -> tuple[Settings, Descriptor]:
        """The trained method's settings, and its descriptor."""
        learnt: dict[str, object] = {}
        if isinstance(self.features, FeatureSet):
            members = calibration.learn_cascade(
                examples, pairs, self.features, self.settings.cascade.texture
            )
            descriptor: Descriptor = Cascade(members)
            learnt |= calibration.cascade_settings(members)
        else:
            descriptor = self.features
        learnt |= calibration.learn_thresholds(
            self.narrowed(examples, descriptor), pairs, descriptor, self.settings
        )
        return self.settings.updated(learnt), descriptor

    def narrowed(self, examples: Sequence[Example], descriptor: Descriptor) -> list[Example]:
        """The examples as the trained descriptor would have described them."""
        if not (isinstance(self.features, FeatureSet) and isinstance(descriptor, Cascade)):
            return list(examples)
        splits = [self.features.split(example.views) for example in examples]
        views = [
            Views.whole(np.hstack([split[name] for name in descriptor.names])) for split in splits
        ]
        return [replace(example, views=view) for example, view in zip(examples, views, strict=True)]
