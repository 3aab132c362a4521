package dev.tend.world.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PolicyTest {
  private static final int SEEDS = 5000;
  private static final int MOST_MOVES = 50;

  @Test
  void keepsQuorumAndReachesTheIdealSizeFromAnyState() {
    int settled = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      Model model = Model.random(random);
      int size = 1 + random.nextInt(7);
      if (!model.hasQuorum()) {
        assertThat(model.next(size, false)).as("seed %d", seed).isEmpty();
        continue;
      }
      settle(model, size, true, seed);
      settle(model, size, false, seed);
      View view = model.view();
      assertThat(view.seats()).as("seed %d", seed).allMatch(Seat::voting).hasSizeBetween(1, size);
      if (view.seats().size() < size || !view.seats().stream().allMatch(Seat::healthy)) {
        assertThat(view.spares()).as("unused spares, seed %d", seed).isEmpty();
      }
      if (view.seats().stream().anyMatch(view::isLeaving)) {
        assertThat(view.seats()).as("only the last stays, seed %d", seed).hasSize(1);
      }
      settled++;
    }
    assertThat(settled).isGreaterThan(SEEDS / 2);
  }

  private static void settle(Model model, int size, boolean patient, int seed) {
    for (int moves = 0; model.next(size, patient).isPresent(); moves++) {
      assertThat(moves).as("moves, seed %d", seed).isLessThan(MOST_MOVES);
      model.make(model.next(size, patient).orElseThrow());
      assertThat(model.hasQuorum()).as("quorum, seed %d", seed).isTrue();
    }
  }

  @Test
  void deadVoterStaysUntilItIsOverdueAndHasSpareToReplaceIt() {
    Model model = voters(true, true, false);
    assertThat(model.next(3, false)).isEmpty();
    model.offers.add(Model.offer("spare", 0, false));
    assertThat(model.next(3, true)).isEmpty();
    assertThat(model.next(3, false))
        .contains(new Move.Remove(model.seats.get(2), Move.Reason.DEAD));
  }

  @Test
  void deadVoterGoesBeforeLeavingOneThatQuorumNeeds() {
    Model model = voters(true, true, false);
    model.offers.set(1, Model.offer("h2", 2, true));
    assertThat(model.next(3, true)).contains(new Move.Remove(model.seats.get(2), Move.Reason.DEAD));
  }

  @Test
  void lastVoterThatLeavesHandsTheDataToSpare() {
    Model model = voters(true);
    model.offers.set(0, Model.offer("h1", 1, true));
    model.offers.add(Model.offer("spare", 0, false));
    settle(model, 1, true, 0);
    assertThat(model.seats).extracting(Seat::name).containsExactly("spare");
  }

  @Test
  void learnerThatHasStartedGetsLongerThanOneThatHasNot() {
    Model model = voters(true);
    Seat learner = new Seat(2, "", Model.urls("h2"), List.of(), false, Seat.State.SILENT);
    model.seats.add(learner);
    model.offers.add(Model.offer("h2", 0, false));
    Map<Long, Duration> waits = Map.of(2L, Policy.GRACE);
    assertThat(new Policy(model.view(), 3, waits, Set.of()).next())
        .contains(new Move.Remove(learner, Move.Reason.STUCK));
    model.offers.set(1, Model.offer("h2", 2, false));
    assertThat(new Policy(model.view(), 3, waits, Set.of()).next()).isEmpty();
  }

  @Test
  void admitsFirstSpareByNameThatIsNotShunned() {
    Model model = voters(true);
    List.of("c", "a", "b").forEach(host -> model.offers.add(Model.offer(host, 0, false)));
    assertThat(new Policy(model.view(), 3, Map.of(), Set.of("a")).next())
        .contains(new Move.Admit(Model.offer("b", 0, false)));
  }

  private static Model voters(boolean... healthy) {
    Model model = new Model();
    for (int id = 1; id <= healthy.length; id++) {
      model.seats.add(Model.seat(id, "h" + id, true, healthy[id - 1]));
      if (healthy[id - 1]) {
        model.offers.add(Model.offer("h" + id, id, false));
      }
    }
    return model;
  }
}
