package dev.tend.itests.puppet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TestSite;
import dev.tend.itests.host.DebPackage;
import dev.tend.itests.host.DebRepository;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The corners of Puppet's apt provider, in which a native Package must do the same. */
@OnTestHost
class PackagesTest {
  private static final List<String> IN_TWO_VERSIONS =
      List.of(
          "p-held-pin",
          "p-held-latest",
          "p-held-absent",
          "p-held-missing",
          "p-auto-kept",
          "p-auto-latest",
          "p-preferred",
          "p-unpacked");

  private static final String START =
      """
      cd /srv/tiny
      dpkg -i p-held-pin_1.deb p-held-latest_1.deb p-held-absent_1.deb p-auto-*_1.deb p-preferred_2.deb
      apt-mark auto p-auto-kept p-auto-latest
      apt-mark hold p-held-pin p-held-latest p-held-absent p-held-missing
      printf 'Package: p-preferred\\nPin: version 1\\nPin-Priority: 1001\\n' > /etc/apt/preferences.d/tiny
      dpkg --unpack p-unpacked_1.deb
      """;

  private static final String MANIFEST =
      """
      package { 'p-unpacked': ensure => absent }
      package { 'p-held-pin': ensure => '2' }
      package { ['p-held-latest', 'p-auto-latest', 'p-preferred']: ensure => latest }
      package { 'p-held-absent': ensure => absent }
      package { ['p-held-missing', 'p-auto-kept', 'p-virtual', 'p-not-indexed']: }
      """;

  @Test
  void holdsMarksVirtualPackagesAndAStaleIndexEndAsWithPuppet() throws IOException {
    try (PuppetComparison comparison = new PuppetComparison()) {
      for (TestSite site : List.of(comparison.puppet, comparison.tend)) {
        offerPackages(site);
      }
      comparison.shell(START);
      comparison.write("site.pp", MANIFEST);

      assertThat(comparison.apply(6).log()).doesNotContain("Puppet itself handles");

      // apt configures the unpacked package along the way. Puppet needs another run to remove it.
      String list = "dpkg-query -W -f '${Package} ${Version} ${Status}\\n' 'p-*'";
      assertThat(comparison.tend.shell(list)).doesNotContain("p-unpacked");
      assertThat(comparison.agreeOn(list + " | grep -v p-unpacked"))
          .contains("p-held-pin 2", "p-held-latest 2", "p-preferred 2", "p-real 1");
      assertThat(comparison.agreeOn("apt-mark showauto 'p-*'")).isEqualTo("p-auto-kept");
    }
  }

  private static void offerPackages(TestSite site) throws IOException {
    DebRepository repository = new DebRepository(site::shell, "tiny");
    repository.publish(
        IN_TWO_VERSIONS.stream()
            .flatMap(name -> Stream.of(DebPackage.of(name, "1"), DebPackage.of(name, "2")))
            .toArray(DebPackage[]::new));
    repository.publish(DebPackage.of("p-real", "1").with("Provides", "p-virtual")).updateIndex();
    repository.publish(DebPackage.of("p-not-indexed", "1"));
  }
}
