"""Plots, widgets and trace display. Nothing here computes a result that a lesson teaches."""

from groundup.views.blocks import show_conversation
from groundup.views.calibration import explore_cost, plot_reliability
from groundup.views.chat import chat_box
from groundup.views.curves import plot_learning, plot_sweep, plot_trend, plotted
from groundup.views.explorers import explore_bm25, explore_chunks, explore_threshold, explore_weights
from groundup.views.labels import label_runs
from groundup.views.rates import plot_differences, plot_rates
from groundup.views.tables import show_hits, show_memories, show_messages, show_outcome, show_run, side_by_side, table
from groundup.views.timing import compare_speed
from groundup.views.trace import explore_run
from groundup.views.vectors import plot_arrows, plot_map, plot_similarities, plot_training
