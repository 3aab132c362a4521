package dev.tend.resource.pkg.tool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.resource.pkg.tool.PackageTool.Offer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AptToolTest {
  @Test
  void readsTheCandidateAndTheVersionsOfEachPackage() {
    String policy =
        """
        app:i386:
          Installed: 1.0
          Candidate: 1:2.0
          Version table:
             1:2.0 500
                500 file:/srv/tiny ./ Packages
         *** 1.0 -1
                100 /var/lib/dpkg/status
        virtual:
          Installed: (none)
          Candidate: (none)
          Version table:
        """;
    assertThat(AptTool.offersIn(policy.lines().toList()))
        .isEqualTo(
            Map.of(
                "app:i386",
                new Offer(Optional.of("1:2.0"), List.of("1.0", "1:2.0")),
                "virtual",
                Offer.NONE));
  }
}
