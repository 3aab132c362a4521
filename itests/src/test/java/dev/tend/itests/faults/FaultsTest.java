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
  @AutoClose private final Patient patient = new Patient();

  @Test
  void nothingIsTornLeftOrLostAndTendConvergesAgain() throws IOException, InterruptedException {
    Random random = new Random(Long.getLong("tend.seed", 1));
    patient.admit().awaitRecovery();
    List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
    for (int round = 1; round <= Integer.getInteger("tend.rounds", 1); round++) {
      Collections.shuffle(faults, random);
      for (Fault fault : faults) {
        System.out.println("round " + round + ": " + fault);
        fault.strike(patient, random);
        patient.awaitRecovery();
      }
    }
  }
}
