package dev.tend.resource.sysctl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AssignmentEditTest {
  @Test
  void dotsAndSlashesNameTheSameParameter() {
    assertThat(SysctlKey.of("net.ipv4.conf.eth0/7.forwarding"))
        .isEqualTo(SysctlKey.of("net/ipv4/conf/eth0.7/forwarding"));
    assertThat(SysctlKey.of("net.ipv4.conf.eth0/7.forwarding").inProc())
        .hasToString("/proc/sys/net/ipv4/conf/eth0.7/forwarding");
  }

  @ParameterizedTest
  @ValueSource(strings = {"net", "net/../../x", "net.//.x", "/net/a", "net.*.a", "a.b=c", "a.b\nc"})
  void aKeyNamesOneParameterAndNothingOutsideProc(String name) {
    assertThat(SysctlKey.of(name).isValid()).isFalse();
  }

  @Test
  void findsItsLineInAnySpellingAndLeavesComments() throws Failure {
    Bytes text = Bytes.utf8("#a.b = 0\n -a/b=1\t 2\na.bc = 3\n");
    assertThat(new AssignmentEdit(Path.of("/f"), SysctlKey.of("a.b"), "1 2").apply(text).diffs())
        .isEmpty();
    assertThat(
            new AssignmentEdit(Path.of("/f"), SysctlKey.of("a.b"), "5")
                .apply(text)
                .text()
                .lossyText())
        .isEqualTo("#a.b = 0\na.b = 5\na.bc = 3\n");
  }
}
