package dev.tend.resource.pkg.tool;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

class DnfTransactionTableTest {
  private static PackageTool.SideEffects effectsIn(String table) {
    return DnfTransactionTable.effectsIn(table.lines().toList());
  }

  @Test
  void readsTheTableOfDnf4WithItsBrokenLines() {
    String table =
        """
        Dependencies resolved.
        ==========================================================
         Package          Arch      Version     Repository    Size
        ==========================================================
        Installing:
         kernel           x86_64    6.2-1       tiny         6.0 k
         new              noarch    1-1         tiny         6.0 k
             replacing  python3.11-old.noarch 1-1
        Installing weak dependencies:
         a-name-that-is-too-long
                          noarch    1-1         tiny         6.0 k
        Removing:
         kernel           x86_64    6.0-1       @tiny          0

        Transaction Summary
        """;

    assertThat(effectsIn(table))
        .isEqualTo(
            new PackageTool.SideEffects(
                Set.of("kernel", "new", "a-name-that-is-too-long"), Set.of("python3.11-old")));
  }

  @Test
  void readsTheTableOfDnf5WhichAlsoCallsAnUpgradeAReplacement() {
    String table =
        """
        Package                    Arch   Version Repository      Size
        Upgrading:
         pin                       noarch 0:2-1   tiny         0.0   B
           replacing pin           noarch 0:1-1   tiny         0.0   B
        Installing:
         new                       noarch 0:1-1   tiny         0.0   B
           replacing old.thing     noarch 0:1-1   tiny         0.0   B
        Installing dependencies:
         lib                       noarch 0:1-1   tiny         0.0   B

        Transaction Summary:
         Installing:         2 packages
        """;

    assertThat(effectsIn(table))
        .isEqualTo(new PackageTool.SideEffects(Set.of("new", "lib"), Set.of("old.thing")));
  }
}
