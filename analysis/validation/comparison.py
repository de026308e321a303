"""Every statistic of a validation, for everyone or for a subgroup, and the verdict on them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

import numpy as np

from analysis.arrays import Bools
from analysis.errors import AnalysisError
from analysis.intervals import Figure
from analysis.validation import agreement, correlation
from analysis.validation.agreement import FEWEST_PEOPLE, IccForm, Kappa, MeanDifference
from analysis.validation.calibration import Calibration, Outcome, calibrate
from analysis.validation.correlation import Deattenuated
from analysis.validation.people import People
from scoring.tables import LOW_RISK_FROM, MODERATE_RISK_FROM

LEAST_ICC: Final = 0.6
LEAST_CORRELATION: Final = 0.4


@dataclass(frozen=True)
class Judgement:
    """Whether a criterion is met, and why. `met` is None if the data cannot tell."""

    met: bool | None
    text: str


@dataclass(frozen=True)
class Verdict(Judgement):
    repeatability: Judgement
    validity: Judgement


def judge(icc: Figure, pearson: Figure, deattenuated: Figure) -> Verdict:
    """Whether a method meets the criteria of Ollberding et al. 2015 (doi 10.1016/j.jand.2014.12.016)."""
    repeatability, validity = _repeatability(icc), _validity(pearson, deattenuated)
    results = {"repeatability": repeatability.met, "validity": validity.met}
    words = {True: "is met", False: "is not met", None: "cannot be judged"}
    if repeatability.met == validity.met:
        both = {True: "Both criteria are met.", False: "Neither criterion is met.", None: "Neither can be judged."}
        return Verdict(validity.met, both[validity.met], repeatability, validity)
    text = "The criterion for " + ", and that for ".join(f"{name} {words[met]}" for name, met in results.items()) + "."
    return Verdict(False if False in results.values() else None, text, repeatability, validity)


def _repeatability(icc: Figure) -> Judgement:
    if icc.estimate is None:
        return Judgement(None, "Repeatability cannot be judged: too few people took the test twice, or none differ.")
    return _against("Repeatability", "ICC", icc.estimate, icc, LEAST_ICC)


def _validity(pearson: Figure, deattenuated: Figure) -> Judgement:
    if deattenuated.estimate is not None and abs(deattenuated.estimate) <= 1:
        return _against("Validity", "deattenuated correlation", deattenuated.estimate, deattenuated, LEAST_CORRELATION)
    # The correction can only raise a correlation, so the observed one is a floor.
    if pearson.estimate is not None and pearson.estimate >= LEAST_CORRELATION:
        return _against("Validity", "correlation, even uncorrected,", pearson.estimate, pearson, LEAST_CORRELATION)
    return Judgement(None, "Validity cannot be judged: there is no usable deattenuated correlation.")


def _against(quality: str, statistic: str, estimate: float, figure: Figure, least: float) -> Judgement:
    met = estimate >= least
    shown = f"{estimate:.2f}" if met or round(estimate, 2) < least else f"just under {least}"
    text = f"{quality} is {'met' if met else 'not met'}: the {statistic} is {shown}, and {least} or more is needed."
    if figure.ci and figure.ci[0] < least <= figure.ci[1]:
        text += f" Its interval includes {least}, so a larger study could find otherwise."
    return Judgement(met, text)


@dataclass(frozen=True)
class Comparison:
    """One group's statistics. Differences are reference minus test, and first test minus second, never on logs."""

    n: int
    mean_difference: MeanDifference
    repeat_difference: MeanDifference
    icc: Figure
    icc_between_methods: Figure
    pearson: Figure
    spearman: Figure
    deattenuated: Deattenuated
    attenuation: Figure
    tertiles: Kappa
    risk_bands: Kappa | None
    categories: dict[str, Kappa]
    calibration: Calibration | None
    verdict: Verdict
    notes: list[str]


class Validation:
    """Compares the methods among people with `fewest_days` reference days: by default two, or one if nobody has two."""

    def __init__(
        self,
        people: People,
        *,
        fewest_days: int | None = None,
        icc_form: IccForm = "oneway",
        is_gdqs: bool = False,
        outcome: Outcome | None = None,
    ) -> None:
        self.people = people
        self.fewest_days = fewest_days or (2 if (people.days[people.tests > 0] >= 2).any() else 1)
        self.compared: Bools = (people.tests > 0) & (people.days >= self.fewest_days)
        self._icc_form = icc_form
        self._is_gdqs = is_gdqs
        self._outcome = outcome
        if (count := self.compared.sum()) < FEWEST_PEOPLE:
            raise AnalysisError(
                f"people with a test and {self.fewest_days} or more reference days: {count}, but {FEWEST_PEOPLE} are"
                " needed. Check that both methods use the same ids" + ", or lower --min-days" * (self.fewest_days > 1)
            )

    def compare(self, within: Bools | None = None) -> Comparison:
        people, scale = self.people, self.people.scale
        within = np.ones(len(people), np.bool_) if within is None else within
        used, repeated = within & self.compared, within & (people.tests > 1)
        test, reference = people.test[used], people.reference[used]
        x, y = scale(test), scale(reference)
        icc = agreement.icc(scale(people.test[repeated]), scale(people.retest[repeated]), self._icc_form)
        pearson = correlation.pearson(x, y)
        corrected = correlation.deattenuated(x, y, people.days[used], people.day_mean[used], people.day_squares[used])
        bands = (np.digitize(each, (MODERATE_RISK_FROM, LOW_RISK_FROM)) for each in (test, reference))
        categories = {name: agreement.kappa(*pairs) for name, pairs in people.category_pairs(within).items()}
        calibration, calibration_notes = self._calibration(used)
        return Comparison(
            n=test.size,
            mean_difference=agreement.mean_difference(reference - test),
            repeat_difference=agreement.mean_difference((people.test - people.retest)[repeated]),
            icc=icc,
            icc_between_methods=agreement.icc(x, y, self._icc_form),
            pearson=pearson,
            spearman=correlation.spearman(test, reference),
            deattenuated=corrected,
            attenuation=correlation.attenuation(x, y),
            tertiles=agreement.kappa(agreement.tertiles(test), agreement.tertiles(reference), 3),
            risk_bands=agreement.kappa(next(bands), next(bands), 3) if self._is_gdqs else None,
            categories=categories,
            calibration=calibration,
            verdict=judge(icc, pearson, corrected),
            notes=[*self._left_out(within, bool(categories)), *_doubts(pearson, corrected), *calibration_notes],
        )

    def _calibration(self, used: Bools) -> tuple[Calibration | None, list[str]]:
        if self._outcome is None:
            return None, []
        scale = self.people.scale
        try:
            result = calibrate(scale(self.people.test), scale(self.people.reference), self._outcome, used)
        except AnalysisError as error:
            return None, [f"There is no calibration: {error}."]
        notes = []
        if lacking := used.sum() - result.n:
            notes.append(f"People left out of the calibration, for lack of the outcome or a covariate: {lacking}.")
        if (bounds := result.attenuation.ci) and bounds[0] <= 0:
            notes.append("The attenuation factor may be 0 or less, so do not rely on the corrected coefficient.")
        return result, notes

    def _left_out(self, within: Bools, has_categories: bool) -> Iterator[str]:
        tested, days = self.people.tests > 0, self.people.days
        reasons = {
            "People with no test, left out": ~tested,
            "People with no reference day, counted only in the repeats": tested & (days == 0),
            f"People with fewer than {self.fewest_days} reference days, whose values were not compared"
            " (see --min-days)": tested & (days > 0) & ~self.compared,
            "People with over two tests, of which the first two were used": self.people.tests > 2,
            "People with no reference on the test's day, whose categories were compared with their first reference"
            " day": tested & (days > 0) & ~self.people.has_same_day & has_categories,
        }
        return (f"{reason}: {count}." for reason, people in reasons.items() if (count := (people & within).sum()))


def _doubts(pearson: Figure, corrected: Deattenuated) -> Iterator[str]:
    if pearson.estimate is None:
        yield f"There is no correlation: it needs {FEWEST_PEOPLE} people, and values that vary in both methods."
    elif corrected.between is None:
        yield "Nobody has two reference days, so the correlation cannot be deattenuated."
    elif corrected.estimate is None:
        yield (
            "The between-person variance of the reference is zero or negative: people differ less than their own"
            " days do, so the correlation cannot be deattenuated."
        )
    elif abs(corrected.estimate) > 1:
        yield "The deattenuated correlation is above 1 in size, which no correlation can be: do not rely on it."
    elif corrected.ci is None:
        yield "The deattenuated correlation has no interval: the correction fails if one person is left out."
