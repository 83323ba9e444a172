"""The update model: how a later statement bears on an earlier one."""

from typing import Literal, get_args

from daemon.encoders import Encoder, softmax

Relation = Literal["replaces", "ends", "amends", "unrelated"]  # one that amends changes only a part
RELATIONS: tuple[Relation, ...] = get_args(Relation)


class UpdateModel(Encoder):
    def relate(self, earlier: str, later: str) -> dict[Relation, float]:
        """The chance of each relation."""
        return dict(zip(RELATIONS, softmax(self._run(earlier, later)[1]).tolist(), strict=True))
