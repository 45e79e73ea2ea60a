"""Whole-set experiments. They run the reference code on the default model, so they always replay."""

from groundup.experiments.board import marks_of, scoreboard
from groundup.experiments.edits import try_edit, wrong_replies
from groundup.experiments.kinds import by_kind
from groundup.experiments.lesson02 import first_places
from groundup.experiments.lesson04 import measure_chunks
from groundup.experiments.lesson05 import compare_groundings, naive_answer, score_grounding
from groundup.experiments.lesson06 import compare_protocols, score_protocol
from groundup.experiments.lesson08 import agent_runs, marks_of_repair, runs_to_read
from groundup.experiments.lesson09 import chances_of_yes, compare_judges, judge_test_answers, score_judge
from groundup.experiments.lesson11 import compare_reflectors, score_reflector
from groundup.experiments.lesson12 import first_try_verdicts, run_arm, run_experiment, run_is_right
from groundup.experiments.lesson13 import exam_notes, learning_curve
from groundup.experiments.lesson20 import compare_embedders
from groundup.experiments.lesson21 import compare_follow_ups, compare_forgetting
from groundup.experiments.lesson23 import try_defence
from groundup.experiments.lesson24 import compare_learned_prompts
from groundup.experiments.lesson26 import answers_on
from groundup.experiments.recorded import as_recorded
from groundup.experiments.trial import try_five
