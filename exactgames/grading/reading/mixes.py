"""The rules for mixes, pairs and measures in words, as in "play T with probability 1/3"."""

import re
from dataclasses import replace

from exactgames.grading.reading.claims import Assertion, ClaimedVector, ClaimedVerdict, Remark, VectorRole
from exactgames.grading.reading.parts import (
    Cue,
    Parts,
    Rules,
    Senseless,
    in_role,
    of,
    owner,
    spelling,
    texts_of,
)
from exactgames.grading.reading.vectors import split, unbracketed

_ORDINALS = {"first": "1", "second": "2", "third": "3"}


class MixRules(Rules):
    def on_vector(self, parts: Parts) -> Parts:
        written = " ".join("," if part == "and" else part for part in parts)
        # A number by itself may be a value, a threshold or a page.
        return [ClaimedVector("mix", written, tentative=bool(re.fullmatch(r"\(*-?[\d.]+[()/\d]*", written)))]

    def on_pure(self, parts: Parts) -> Parts:
        (label,) = texts_of(parts)
        return [ClaimedVector("mix", label, tentative=label.isdigit() and len(parts) == 1)]

    def on_position(self, parts: Parts) -> Parts:
        said = spelling(parts)
        return [f"{said[-1]} {_ORDINALS[said[1]]}" if said[0] == "the" else " ".join(said)]

    def on_evenly(self, parts: Parts) -> Parts:
        labels = texts_of(parts)
        return [ClaimedVector("mix", dict.fromkeys(labels, f"1/{len(labels)}") or "uniform")]

    def on_each(self, parts: Parts) -> Parts:
        return [ClaimedVector("mix", f"each {texts_of(parts)[0]}")]

    def on_proportional(self, parts: Parts) -> Parts:
        return [replace(parts[-1], proportional=True)]

    def on_ratio(self, parts: Parts) -> Parts:
        texts = texts_of(parts)
        half = len(texts_of(parts[: parts.index("=")]))
        if len(texts) != 2 * half or len(set(texts[:half])) != half:
            raise Senseless
        return [ClaimedVector("mix", dict(zip(texts[:half], texts[half:])), proportional=True)]

    def on_pair(self, parts: Parts) -> Parts:
        return [ClaimedVector("mix", {parts[0]: str(parts[-1])})]

    on_weighed = on_pair

    def on_chance_of(self, parts: Parts) -> Parts:
        texts = texts_of(parts)
        *labels, chance = texts[::-1] if {"on", "to", "for"} & {*spelling(parts)} else texts
        return [ClaimedVector("mix", dict.fromkeys(labels, chance))]

    def on_pairs(self, parts: Parts) -> Parts:
        given = [pair for witness in of(ClaimedVector, parts) for pair in witness.written.items()]
        given += [(label, " - ".join(["1", *(f"({w})" for _, w in given)])) for label in texts_of(parts)]
        if len(dict(given)) < len(given):
            raise Senseless
        return [ClaimedVector("mix", dict(given))]

    on_chances = on_pairs

    def on_played(self, parts: Parts) -> Parts:
        return in_role(parts, owner(parts))

    def on_in_order_to(self, parts: Parts) -> Parts:
        """To say how it is done suggests that it can be done."""
        return [
            replace(c, tentative=True) if isinstance(c, ClaimedVerdict) else c for c in of(Assertion, parts)
        ]

    def on_played_by_someone(self, parts: Parts) -> Parts:
        return self.on_played([*parts, Cue.UNSURE])

    def on_in_turn(self, parts: Parts) -> Parts:
        labels, weights = texts_of(parts), split(unbracketed(of(ClaimedVector, parts)[0].written), ",;")
        if not len(labels) == len(set(labels)) == len(weights):
            raise Senseless
        return [ClaimedVector("mix", dict(zip(labels, weights)))]

    def on_named_mix(self, parts: Parts) -> Parts:
        lettered = [self.role_of(letter) for letter in texts_of(parts)]
        role = next((r for r in lettered if r in ("response", "nature")), "mix")
        if role != "mix":
            parts = [*parts, Cue.PLAYER if role == "response" else Cue.NATURE]
        return in_role(parts, owner(parts))

    def on_chosen(self, parts: Parts) -> Parts:
        if not of(ClaimedVector, parts) and not of(Cue, parts):  # "with t = 1/4"
            return of(Assertion, parts)
        return self.on_played(parts) + of(Cue, parts)

    def on_tail(self, parts: Parts) -> Parts:
        if Remark("optimal") in parts and owner(parts) != "mix":
            raise Senseless
        return of(Assertion, parts)

    def on_played_by_both(self, parts: Parts) -> Parts:
        return in_role(parts, "response") + in_role(parts, "nature")

    def on_played_by_each(self, parts: Parts) -> Parts:
        if len(mixes := of(ClaimedVector, parts)) != 2 or len(of(Assertion, parts)) != 2:
            raise Senseless
        roles: list[VectorRole] = (
            ["nature", "response"] if mixes[0].role == "nature" else ["response", "nature"]
        )
        return [cast for mix, role in zip(mixes, roles) for cast in in_role([mix, Cue.OPTIMAL], role)]

    def on_all_optimal(self, parts: Parts) -> Parts:
        return [replace(c, optimal=True) if isinstance(c, ClaimedVector) else c for c in of(Assertion, parts)]

    def on_defined(self, parts: Parts) -> Parts:
        return [replace(c, tentative=spelling(parts)[0] in ("let", "consider")) for c in of(Assertion, parts)]

    def on_supposed(self, parts: Parts) -> Parts:
        if Cue.PLAYER in parts:
            raise Senseless
        return [replace(witness, supposed=True) for witness in in_role(parts, "nature")]

    def on_statement(self, parts: Parts) -> Parts:
        """In "(1/4, 3/4) is optimal for Nature", the end tells whose mix it is."""
        if Cue.OPTIMAL in parts and of(ClaimedVector, parts):
            return in_role(parts, owner(parts))
        return self.on_tail(parts)

    def on_guaranteed(self, parts: Parts) -> Parts:
        claims = [part for part in parts if not isinstance(part, Remark)]
        return in_role([*claims, Cue.OPTIMAL, Cue.UNSURE], owner(parts))

    def on_unanswerable(self, parts: Parts) -> Parts:
        if Cue.NATURE in parts:
            raise Senseless
        return in_role(parts, "nature")

    # Pairs and measures

    def on_paired_noun(self, parts: Parts) -> Parts:
        return [ClaimedVector("point" if spelling(parts) == ["point"] else "normal", None)]

    def on_paired(self, parts: Parts) -> Parts:
        noun, *given = of(Assertion, parts)
        if not isinstance(noun, ClaimedVector) or noun.written is not None:
            return [noun, *given]
        if given and not (isinstance(given[0], ClaimedVector) and given[0].role == noun.role):
            raise Senseless
        return given or [replace(noun, written=texts_of(parts)[0])]

    def on_at_point(self, parts: Parts) -> Parts:
        return [ClaimedVector("point", parts[-1])]

    def on_pair_equation(self, parts: Parts) -> Parts:
        e, p = texts_of(parts)
        return [ClaimedVector("point", e), ClaimedVector("normal", p)]

    def on_measure_noun(self, parts: Parts) -> Parts:
        """To speak of "the" measure suggests that there is no other."""
        is_definite = spelling(parts)[:1] in (["the"], ["its"])
        return of(Remark, parts) or ([Remark("unique", tentative=True)] if is_definite else [])

    def on_measure(self, parts: Parts) -> Parts:
        return in_role(parts, "measure")

    def on_count(self, parts: Parts) -> Parts:
        return [2 + ("two", "three", "four").index(spelling(parts)[0])]

    def on_measures(self, parts: Parts) -> Parts:
        vectors = texts_of(parts)
        if of(int, parts) not in ([], [len(vectors)]):
            raise Senseless
        inner = split(unbracketed(vectors[0]), ",;")
        is_nested = all(len(split(unbracketed(part), ", ")) > 1 and part[0] in "([" for part in inner)
        if len(vectors) == 1 and is_nested:
            vectors = inner  # [[1, 0], [0, 1]]
        return [ClaimedVector("measures", written) for written in vectors]
