package dev.tend.itests.faults;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Each round does every fault once, in an order and at moments that follow from the seed. */
class FaultsTest {
  @AutoClose private final FaultTarget target = new FaultTarget();

  @Test
  void nothingIsTornLeftOrLostAndTendConvergesAgain() throws IOException, InterruptedException {
    Random random = new Random(Long.getLong("tend.seed", 1));
    target.setUp().awaitRecovery();
    List<InjectedFault> faults = new ArrayList<>(List.of(InjectedFault.values()));
    for (int round = 1; round <= Integer.getInteger("tend.rounds", 1); round++) {
      Collections.shuffle(faults, random);
      for (InjectedFault fault : faults) {
        System.out.println("round " + round + ": " + fault);
        fault.inject(target, random);
        target.awaitRecovery();
      }
    }
  }
}
