"""The public names of exactgames, by module. `__init__.py` reads this list."""

from exactgames.approach.convex.response import Case as Case, Response as Response
from exactgames.approach.convex.result import ConvexDecision as ConvexDecision
from exactgames.approach.decide import decide as decide
from exactgames.approach.decision import Decision as Decision
from exactgames.approach.margins import Margin as Margin, margin as margin
from exactgames.approach.nonconvex.bsets.decide import BSet as BSet, bset as bset
from exactgames.approach.nonconvex.bsets.pairs import (
    FailingPair as FailingPair,
    PairCheck as PairCheck,
    check_pair as check_pair,
)
from exactgames.approach.nonconvex.horizon import (
    HorizonValue as HorizonValue,
    finite_horizon_value as finite_horizon_value,
)
from exactgames.approach.nonconvex.result import NonconvexDecision as NonconvexDecision, Removal as Removal
from exactgames.batch_jobs.check import check_files as check_files
from exactgames.batch_jobs.grade import (
    GradeSheet as GradeSheet,
    grade_folder as grade_folder,
    read_answer as read_answer,
)
from exactgames.chains.measures import (
    InvariantMeasures as InvariantMeasures,
    invariant_measures as invariant_measures,
)
from exactgames.chains.trees import TreeFormula as TreeFormula, spanning_trees as spanning_trees
from exactgames.chains.weights import invariant_weights as invariant_weights
from exactgames.equilibria.membership import (
    Membership as Membership,
    in_hannan_set as in_hannan_set,
    is_correlated_equilibrium as is_correlated_equilibrium,
)
from exactgames.equilibria.optimum import (
    Optimum as Optimum,
    optimal_correlated_equilibrium as optimal_correlated_equilibrium,
    optimal_hannan_distribution as optimal_hannan_distribution,
)
from exactgames.equilibria.value import Value as Value, zero_sum_value as zero_sum_value
from exactgames.exact.algebraic import Algebraic as Algebraic
from exactgames.exact.errors import InputError as InputError
from exactgames.exact.mixes import grid_mixes as grid_mixes
from exactgames.exact.result import Result as Result
from exactgames.formats.certificates import verify as verify
from exactgames.formats.chains import read_chain as read_chain
from exactgames.formats.csv.forecasts import read_forecasts as read_forecasts
from exactgames.formats.csv.games import read_csv_game as read_csv_game
from exactgames.formats.csv.logs import read_history as read_history
from exactgames.formats.files import gallery as gallery
from exactgames.formats.games import read_normal_form as read_normal_form
from exactgames.formats.nfg import nfg_text as nfg_text, parse_nfg as parse_nfg, read_nfg as read_nfg
from exactgames.formats.problems import load as load, load_problem as load_problem
from exactgames.formulas import formula as formula
from exactgames.formulas.targets import semidefinite as semidefinite
from exactgames.grading.grader import Grader as Grader, grade as grade
from exactgames.grading.result import Grade as Grade
from exactgames.lemmas.lemma import Lemma as Lemma
from exactgames.lemmas.proving import prove as prove
from exactgames.lemmas.result import LemmaResult as LemmaResult
from exactgames.limits.deadline import OutOfTime as OutOfTime
from exactgames.model.chain import Chain as Chain
from exactgames.model.game import Game as Game
from exactgames.model.normal_form import NormalForm as NormalForm
from exactgames.model.question import as_target as as_target
from exactgames.problems.problem import Problem as Problem
from exactgames.reductions.averages import (
    activation_game as activation_game,
    duration_game as duration_game,
    information_game as information_game,
)
from exactgames.reductions.calibration import (
    calibration_game as calibration_game,
    regular_grid as regular_grid,
)
from exactgames.reductions.incomplete import incomplete_information_game as incomplete_information_game
from exactgames.reductions.polytopes import polytope_game as polytope_game
from exactgames.reductions.reduction import Answer as Answer, Reduction as Reduction
from exactgames.reductions.regret import (
    blackwell_game as blackwell_game,
    external_maps as external_maps,
    external_regret_game as external_regret_game,
    internal_maps as internal_maps,
    internal_regret_game as internal_regret_game,
    phi_regret_game as phi_regret_game,
    swap_maps as swap_maps,
    swap_regret_game as swap_regret_game,
)
from exactgames.replay.catalog import make_nature as make_nature
from exactgames.replay.inequalities import standard_inequalities as standard_inequalities
from exactgames.replay.inequality import (
    Check as Check,
    Inequality as Inequality,
    Rate as Rate,
    Tail as Tail,
    Tally as Tally,
)
from exactgames.replay.laws import Law as Law, law as law
from exactgames.replay.learners import SelfPlay as SelfPlay, self_play as self_play
from exactgames.replay.natures import (
    Cycle as Cycle,
    Excluding as Excluding,
    FixedMix as FixedMix,
    Greedy as Greedy,
    Nature as Nature,
    Recorded as Recorded,
    Zapechelnyuk as Zapechelnyuk,
)
from exactgames.replay.run import Run as Run, replay_strategy as replay_strategy
from exactgames.replay.stage import Stage as Stage
from exactgames.replay.worst import WorstCase as WorstCase, worst_case as worst_case
from exactgames.reports.document import (
    Document as Document,
    Math as Math,
    Section as Section,
    Strong as Strong,
    Table as Table,
)
from exactgames.reports.reporting import draw_chain as draw_chain, render as render, report as report
from exactgames.sets.combinations import intersect as intersect, union as union
from exactgames.sets.convex import ConvexSet as ConvexSet
from exactgames.sets.curved import CurvedSet as CurvedSet, Projection as Projection
from exactgames.sets.polyhedron import Polyhedron as Polyhedron
from exactgames.sets.shapes import ball as ball, box as box, halfspaces as halfspaces, hull as hull
from exactgames.sets.target import Target as Target
from exactgames.sets.unions import PolyhedralUnion as PolyhedralUnion, PolynomialSet as PolynomialSet
from exactgames.solvers.lp import game_value as game_value, linear_program as linear_program
from exactgames.strategies.blackwell import (
    Biased as Biased,
    Blackwell as Blackwell,
    Constant as Constant,
    Custom as Custom,
    Minimax as Minimax,
    Weighted as Weighted,
)
from exactgames.strategies.calibration.by_approach import (
    BoxCalibration as BoxCalibration,
    Foster as Foster,
    MinimaxCalibration as MinimaxCalibration,
)
from exactgames.strategies.calibration.by_regret import (
    FromCalibration as FromCalibration,
    GridCalibration as GridCalibration,
    NeighbourCalibration as NeighbourCalibration,
)
from exactgames.strategies.calibration.checking import (
    CheckingRule as CheckingRule,
    CheckingRules as CheckingRules,
    RandomCheckingRules as RandomCheckingRules,
)
from exactgames.strategies.calibration.grids import Grid as Grid
from exactgames.strategies.calibration.scores import Record as Record
from exactgames.strategies.calibration.smooth import (
    RoundedCalibration as RoundedCalibration,
    SmoothCalibration as SmoothCalibration,
)
from exactgames.strategies.calibration.summary import Scores as Scores, score as score
from exactgames.strategies.catalog import make_strategy as make_strategy
from exactgames.strategies.guided import (
    Activation as Activation,
    BoundedMemory as BoundedMemory,
    Durations as Durations,
    Information as Information,
    InLaw as InLaw,
    Restarts as Restarts,
)
from exactgames.strategies.machine import Averaging as Averaging, Strategy as Strategy
from exactgames.strategies.potentials import (
    CumulativePotential as CumulativePotential,
    Potential as Potential,
    SoftMax as SoftMax,
)
from exactgames.strategies.regret.family import (
    InternalRegretMatching as InternalRegretMatching,
    PhiRegretMatching as PhiRegretMatching,
    RegretMatching as RegretMatching,
    RegretStrategy as RegretStrategy,
    SwapRegretMatching as SwapRegretMatching,
)
from exactgames.strategies.regret.gradient import (
    FromRegret as FromRegret,
    ProjectedGradient as ProjectedGradient,
)
from exactgames.strategies.regret.leaders import (
    Experts as Experts,
    ExponentialWeights as ExponentialWeights,
    ExternalToPhi as ExternalToPhi,
    FictitiousPlay as FictitiousPlay,
    PerturbedLeader as PerturbedLeader,
    SmoothFictitiousPlay as SmoothFictitiousPlay,
    follow_experts as follow_experts,
)
from exactgames.tables.arguments import rationalize as rationalize
from exactgames.thresholds.result import Threshold as Threshold
from exactgames.thresholds.search import threshold as threshold
