package dev.tend.itests;

import static dev.tend.itests.MgmtGraphs.converge;
import static dev.tend.itests.MgmtGraphs.graph;
import static dev.tend.itests.MgmtGraphs.ifGiven;
import static dev.tend.itests.MgmtGraphs.load;
import static dev.tend.itests.MgmtGraphs.run;
import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.EtcdFleet;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Those of mgmt's graphs that use the World end as they should, alone and with other hosts. */
class MgmtWorldGraphsTest {
  /** Graphs that differ in one letter, and each collect into a folder with that letter. */
  private record Family(String stem, String letters, String folder) {
    String graphOf(String letter) {
      return "apply/" + stem + letter;
    }

    String folderOf(String letter) {
      return folder + letter.toUpperCase(Locale.ROOT);
    }

    Stream<String> members() {
      return Stream.of(letters.split(" "));
    }
  }

  private static final Family T3 = new Family("t3-", "a b c", "mgmt/mgmt");
  private static final Family ETCD1 = new Family("etcd1", "a b c d e", "mgmt");

  private static String files(TestSite site, String folder) throws IOException {
    return site.shell("LC_ALL=C ls " + folder + " | xargs");
  }

  private static Stream<DynamicTest> alone(Family family, String expected) {
    return family
        .members()
        .map(letter ->
            graph(
                family.graphOf(letter),
                "collects its own exports when it is alone",
                site -> {
                  site.shell("mkdir " + family.folderOf(letter));
                  converge(site).succeeded();
                  assertThat(files(site, family.folderOf(letter)))
                      .isEqualTo(expected.formatted(letter));
                }));
  }

  private static DynamicTest together(Family family, String expected, String file, String text) {
    return DynamicTest.dynamicTest(
        family.stem() + "* collect each other's exports",
        () -> {
          try (EtcdFleet fleet = new EtcdFleet()) {
            fleet.startEtcd();
            Map<String, TestSite> hosts = new LinkedHashMap<>();
            for (String letter : family.members().toList()) {
              TestSite site = fleet.site();
              site.shell("mkdir -p " + family.folderOf(letter));
              load(site, family.graphOf(letter));
              run(site, fleet.as(letter)).start();
              hosts.put(letter, site);
            }
            hosts.forEach((letter, site) -> {
              String folder = family.folderOf(letter);
              await()
                  .untilAsserted(
                      () -> assertThat(files(site, folder)).isEqualTo(expected.formatted(letter)));
              site.awaitContent(folder + "/" + file, text);
            });
          }
        });
  }

  @TestFactory
  Stream<DynamicTest> exportsAlone() {
    return ifGiven(
        Stream.concat(alone(T3, "f1%s f2%<s f3%<s f4%<s"), alone(ETCD1, "f%S"))
            .toArray(DynamicTest[]::new));
  }

  @TestFactory
  Stream<DynamicTest> exportsTogether() {
    return ifGiven(
        together(
            T3, "f1%s f2%<s f3a f3b f3c f4a f4b f4c", "f3a", "i am f3, exported from host A\n"),
        together(ETCD1, "fA fB fC fD fE", "fD", "i am fD, exported from host D\n"));
  }

  /** What a graph comes to, given the flags that choose a World. */
  private interface Ending {
    void check(TestSite site, String... flags) throws IOException;
  }

  private static Stream<DynamicTest> inBothWorlds(String name, String behaviour, Ending ending) {
    return Stream.of(
        graph(name, behaviour, site -> ending.check(site, "--hostname", "a")),
        graph(
            name,
            behaviour + ", in etcd",
            site -> {
              try (EtcdFleet fleet = new EtcdFleet()) {
                ending.check(site, fleet.startEtcd().as("a"));
              }
            }));
  }

  private static void assertEntry(TestSite site, String key, String value, String... flags)
      throws IOException {
    Stream<String> toVisit = Stream.of(flags).filter(flag -> !flag.equals("--no-server"));
    assertThat(
            site.tend("world", "get", key, "--host", "a")
                .with(toVisit.toArray(String[]::new))
                .finish()
                .succeeded()
                .out())
        .isEqualTo(value);
  }

  @TestFactory
  Stream<DynamicTest> singleHosts() {
    Stream<Stream<DynamicTest>> tests =
        Stream.of(
            inBothWorlds(
                "apply/graph4",
                "collects its export at its own path",
                (site, flags) -> {
                  converge(site, flags).succeeded();
                  assertThat(files(site, "mgmt")).isEqualTo("f1 f3");
                }),
            inBothWorlds(
                "apply/kv1",
                "sets this host's entry",
                (site, flags) -> {
                  converge(site, flags).succeeded();
                  assertEntry(site, "hello", "world", flags);
                }),
            inBothWorlds(
                "apply/kv4",
                "goes up to 3 and stays",
                (site, flags) -> {
                  assertThat(converge(site, flags).succeeded().log()).contains("3 changed");
                  assertThat(converge(site, flags).succeeded().log()).contains("0 changed");
                  assertEntry(site, "stage", "3", flags);
                }));
    return ifGiven(tests.flatMap(some -> some).toArray(DynamicTest[]::new));
  }
}
