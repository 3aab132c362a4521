package dev.tend.engine.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/**
 * Random graphs, failures, events, switches and crashes. {@link SchedulerInvariants} has the rules.
 */
class SchedulerPropertiesTest {
  @Property(tries = 5000, seed = "1")
  void keepsOrderRunsNothingTwiceLosesNothingAndSettles(
      @ForAll long seed, @ForAll @IntRange(max = 600) int steps) {
    Simulation simulation = new Simulation(seed, false);
    simulation.disturb(steps);
    simulation.settle();
  }

  @Property(tries = 500, seed = "2")
  void noopActsOnNothing(@ForAll long seed, @ForAll @IntRange(max = 600) int steps) {
    Simulation simulation = new Simulation(seed, true);
    simulation.disturb(steps);
    simulation.settle();
    assertThat(simulation.actions).isZero();
  }
}
