"""The projectors of `sets.projection`, for many points at once."""

from collections.abc import Sequence
from functools import lru_cache, reduce

import numpy as np

from exactgames.replay.batch.rationals import Array, Integers, Rationals, integers, minus, product, times
from exactgames.sets.projection import BoxProjector, Face, FaceProjector, Projector, UnionProjector

# Fewer points than this are quicker one by one.
_FEWEST_TOGETHER = 4


def offsets(projector: Projector, sums: Array, scale: Integers) -> Rationals:
    """z − π(z) for z = sums/scale. The first axis of `sums` runs over the coordinates."""
    if isinstance(projector, BoxProjector):
        return box_offsets(projector, range(len(sums)), sums, scale)
    if isinstance(projector, UnionProjector):
        return _from_union(projector, sums, scale)
    scales = np.broadcast_to(integers(scale), sums.shape[1:])
    points = np.concatenate([sums, scales[None]]).reshape(len(sums) + 1, -1)
    found, left = (
        _by_faces(projector, points) if isinstance(projector, FaceProjector) else ([], np.arange(scales.size))
    )
    if left.size:
        singles = (projector.offset(point[:-1], point[-1]) for point in points[:, left].T.tolist())
        found.append((left, integers([(*offset, denominator) for offset, denominator in singles]).T))
    places, parts = zip(*found)
    joined = np.concatenate(parts, axis=1)[:, np.argsort(np.concatenate(places))].reshape(-1, *scales.shape)
    return Rationals(joined[:-1], joined[-1])


def box_offsets(box: BoxProjector, coordinates: Sequence[int], sums: Array, scale: Integers) -> Rationals:
    """The offsets in some of the coordinates, which are those of `sums`."""
    scaled, column = times(sums, box.denominator), (-1,) + (1,) * (sums.ndim - 1)
    parts = []
    for side, clip in ((box.upper, np.maximum), (box.lower, np.minimum)):
        ends = [side[k] for k in coordinates]
        if any(closed := [end is not None for end in ends]):
            walls = integers([end or 0 for end in ends]).reshape(column)
            beyond = clip(minus(scaled, times(walls, scale)) if any(ends) else scaled, 0)
            parts.append(beyond if all(closed) else beyond * np.reshape(closed, column))
    return Rationals(reduce(np.add, parts) if parts else np.zeros_like(sums), times(scale, box.denominator))


def _from_union(union: UnionProjector, sums: Array, scale: Integers) -> Rationals:
    best, *others = (offsets(piece, sums, scale) for piece in union.pieces)
    for other in others:
        nearer = best.squared_norms() > other.squared_norms()
        bottoms = (integers(offset.bottom) for offset in (other, best))
        best = Rationals(np.where(nearer, other.top, best.top), np.where(nearer, *bottoms))
    return best


@lru_cache(1024)
def _matrices(face: Face) -> tuple[Array, Array]:
    return integers(face.tests), integers([*face.offsets, [0] * len(face.offsets) + [face.denominator]])


def _by_faces(projector: FaceProjector, points: Array) -> tuple[list[tuple[Array, Array]], Array]:
    """Move groups of points from face to face. Returns their offsets, and the points that are left over."""
    found, left = [], []
    at_faces = {projector.latest: [np.arange(points.shape[1])]}
    for _ in range(projector.patience):
        arrived, at_faces = at_faces, {}
        for face, groups in arrived.items():
            if len(places := np.concatenate(groups)) < _FEWEST_TOGETHER:
                left.append(places)
                continue
            tests, projection = _matrices(face)
            values = product(tests, points[:, places])
            failed = np.where(values.min(axis=0) < 0, values.argmin(axis=0), -1)
            if face.tight:
                pushes = values[list(face.tight)]
                failed = np.where(pushes.min(axis=0) < 0, np.take(face.tight, pushes.argmin(axis=0)), failed)
            for k in np.unique(failed).tolist():
                group = places[failed == k]
                if k < 0:
                    found.append((group, product(projection, points[:, group])))
                else:
                    at_faces.setdefault(projector.neighbour(face, k), []).append(group)
    left += [group for groups in at_faces.values() for group in groups]
    return found, np.concatenate([np.arange(0), *left])
