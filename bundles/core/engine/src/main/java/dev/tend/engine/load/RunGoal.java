package dev.tend.engine.load;

import dev.tend.engine.plan.ComputedPlan;
import dev.tend.engine.plan.SavedPlan;
import org.jspecify.annotations.Nullable;

/**
 * How far a session goes, and with what.
 *
 * @param plans it only looks, as if each change that it finds were made
 * @param saved the graph and its scope are this plan's, and no GAPI is asked
 * @param decided only this plan's execution graph is run
 */
public record RunGoal(boolean plans, @Nullable SavedPlan saved, @Nullable ComputedPlan decided) {
  public static final RunGoal APPLY = new RunGoal(false, null, null);
  public static final RunGoal PLAN = new RunGoal(true, null, null);
}
