package dev.tend.engine.load;

import dev.tend.engine.plan.ComputedPlan;
import dev.tend.engine.plan.SavedPlan;
import org.jspecify.annotations.Nullable;

/** What a session is for, which decides where its graph comes from and whether it acts. */
public sealed interface RunGoal {
  /** Brings the machine to the state that a GAPI's graph describes. */
  record Apply() implements RunGoal {}

  /** Only checks, as if each change that it finds were made. */
  record Plan() implements RunGoal {}

  /** Plans a saved plan's graph again, to see whether the plan still holds. */
  record VerifySavedPlan(SavedPlan saved) implements RunGoal {}

  /** Runs the execution graph of a saved plan that has just been verified. */
  record ApplySavedPlan(SavedPlan saved, ComputedPlan verified) implements RunGoal {}

  default boolean onlyPlans() {
    return this instanceof Plan || this instanceof VerifySavedPlan;
  }

  /** The plan that supplies the graph and its scope in place of a GAPI, if there is one. */
  default @Nullable SavedPlan saved() {
    return null;
  }
}
