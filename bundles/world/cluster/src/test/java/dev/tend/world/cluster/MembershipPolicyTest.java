package dev.tend.world.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.world.cluster.MembershipPolicy.Change;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MembershipPolicyTest {
  private static final int SEEDS = 5000;
  private static final int MOST_MOVES = 50;

  @Test
  void keepsQuorumAndReachesTheIdealSizeFromAnyState() {
    int settled = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      SimulatedCluster model = SimulatedCluster.random(random);
      int size = 1 + random.nextInt(7);
      if (!model.hasQuorum()) {
        assertThat(model.next(size, false)).as("seed %d", seed).isEmpty();
        continue;
      }
      settle(model, size, true, seed);
      settle(model, size, false, seed);
      ClusterView view = model.view();
      assertThat(view.members())
          .as("seed %d", seed)
          .allMatch(ClusterMember::voting)
          .hasSizeBetween(1, size);
      if (view.members().size() < size
          || !view.members().stream().allMatch(ClusterMember::healthy)) {
        assertThat(view.spares()).as("unused spares, seed %d", seed).isEmpty();
      }
      if (view.members().stream().anyMatch(view::isLeaving)) {
        assertThat(view.members()).as("only the last stays, seed %d", seed).hasSize(1);
      }
      settled++;
    }
    assertThat(settled).isGreaterThan(SEEDS / 2);
  }

  private static void settle(SimulatedCluster model, int size, boolean patient, int seed) {
    for (int moves = 0; model.next(size, patient).isPresent(); moves++) {
      assertThat(moves).as("moves, seed %d", seed).isLessThan(MOST_MOVES);
      model.make(model.next(size, patient).orElseThrow());
      assertThat(model.hasQuorum()).as("quorum, seed %d", seed).isTrue();
    }
  }

  @Test
  void deadVoterStaysUntilItIsOverdueAndHasSpareToReplaceIt() {
    SimulatedCluster model = voters(true, true, false);
    assertThat(model.next(3, false)).isEmpty();
    model.offers.add(SimulatedCluster.offer("spare", 0, false));
    assertThat(model.next(3, true)).isEmpty();
    assertThat(model.next(3, false))
        .contains(new Change.Remove(model.seats.get(2), Change.Reason.DEAD));
  }

  @Test
  void deadVoterGoesBeforeLeavingOneThatQuorumNeeds() {
    SimulatedCluster model = voters(true, true, false);
    model.offers.set(1, SimulatedCluster.offer("h2", 2, true));
    assertThat(model.next(3, true))
        .contains(new Change.Remove(model.seats.get(2), Change.Reason.DEAD));
  }

  @Test
  void lastVoterThatLeavesHandsTheDataToSpare() {
    SimulatedCluster model = voters(true);
    model.offers.set(0, SimulatedCluster.offer("h1", 1, true));
    model.offers.add(SimulatedCluster.offer("spare", 0, false));
    settle(model, 1, true, 0);
    assertThat(model.seats).extracting(ClusterMember::name).containsExactly("spare");
  }

  @Test
  void learnerThatHasStartedGetsLongerThanOneThatHasNot() {
    SimulatedCluster model = voters(true);
    ClusterMember learner =
        new ClusterMember(
            2, "", SimulatedCluster.urls("h2"), List.of(), false, ClusterMember.State.SILENT);
    model.seats.add(learner);
    model.offers.add(SimulatedCluster.offer("h2", 0, false));
    Map<Long, Duration> waits = Map.of(2L, MembershipPolicy.GRACE);
    assertThat(new MembershipPolicy(model.view(), 3, waits, Set.of()).next())
        .contains(new Change.Remove(learner, Change.Reason.STUCK));
    model.offers.set(1, SimulatedCluster.offer("h2", 2, false));
    assertThat(new MembershipPolicy(model.view(), 3, waits, Set.of()).next()).isEmpty();
  }

  @Test
  void admitsFirstSpareByNameThatIsNotShunned() {
    SimulatedCluster model = voters(true);
    List.of("c", "a", "b")
        .forEach(host -> model.offers.add(SimulatedCluster.offer(host, 0, false)));
    assertThat(new MembershipPolicy(model.view(), 3, Map.of(), Set.of("a")).next())
        .contains(new Change.AddLearner(SimulatedCluster.offer("b", 0, false)));
  }

  private static SimulatedCluster voters(boolean... healthy) {
    SimulatedCluster model = new SimulatedCluster();
    for (int id = 1; id <= healthy.length; id++) {
      model.seats.add(SimulatedCluster.seat(id, "h" + id, true, healthy[id - 1]));
      if (healthy[id - 1]) {
        model.offers.add(SimulatedCluster.offer("h" + id, id, false));
      }
    }
    return model;
  }
}
