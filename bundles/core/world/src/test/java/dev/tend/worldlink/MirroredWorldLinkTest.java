package dev.tend.worldlink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.api.world.Store;
import dev.tend.engine.LockHolder;
import dev.tend.engine.world.LockClaim;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class MirroredWorldLinkTest {
  private final List<SimulatedHost> hosts = new ArrayList<>();
  @TempDir Path folder;

  private SimulatedHost host(String name) throws IOException {
    return host(name, name, false).settled();
  }

  private SimulatedHost host(String name, String prefix, boolean cut) throws IOException {
    hosts.add(new SimulatedHost(folder, name, prefix, cut));
    return hosts.getLast();
  }

  private void stop(SimulatedHost host) {
    hosts.remove(host);
    host.close();
  }

  @AfterEach
  void stopAll() {
    hosts.forEach(SimulatedHost::close);
  }

  private static Map<String, String> many(int from, int to, String text) {
    return IntStream.range(from, to)
        .boxed()
        .collect(Collectors.toMap(i -> "a/b c%é\n" + i, _ -> text));
  }

  private static LockClaim claim(SimulatedHost host, int size) {
    return host.link.claim("roll", size, "graph", () -> {});
  }

  private static void awaitState(LockClaim claim, LockClaim.State state) {
    await().until(() -> claim.state() == state);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4, 5, 6})
  void aLargeSetIsReplacedWholeOrNotAtAllWhereverItsWriterDies(int commits) throws Exception {
    Map<String, String> old = many(0, 250, "old");
    Map<String, String> next = many(100, 350, "new");
    SimulatedHost writer = host("a");
    writer.publish(old);
    writer.settled().commitsLeft.set(commits);
    writer.publish(next);
    await().until(() -> writer.link.state().error().isPresent());
    stop(writer);
    SimulatedHost reader = host("b");
    assertThat(reader.sees()).isEqualTo(commits <= 4 ? old : next);

    SimulatedHost again = host("a");
    again.publish(many(0, 2, "last"));
    again.settled();
    await().untilAsserted(() -> assertThat(reader.sees()).isEqualTo(many(0, 2, "last")));
    assertThat(again.link.admin().store().read(WorldKeys.host("a") + WorldKeys.EXPORTS).entries())
        .hasSize(2);
  }

  @Test
  void anUnreachableWorldReadsAsItWasLastKnownAndNeverAsEmpty() throws Exception {
    SimulatedHost writer = host("a");
    writer.publish(Map.of("x", "1"));
    writer.settled();
    SimulatedHost reader = host("b", "b", true);
    assertThatThrownBy(reader.world::hosts).hasMessageContaining("unreachable");
    reader.cut(false);
    stop(reader.settled());

    SimulatedHost rebooted = host("b", "b", true);
    assertThat(rebooted.sees()).isEqualTo(Map.of("x", "1"));
    assertThat(rebooted.world.hosts()).containsOnlyKeys("a");
    assertThatThrownBy(() -> rebooted.world.set("k", Optional.of("v")))
        .hasMessageContaining("unreachable");
  }

  @Test
  void stringsHaveExactKeysAndAreApartFromEntries() throws Exception {
    SimulatedHost a = host("a");
    a.world.set("key", Optional.of(""));
    assertThat(a.world.compareAndSetEntry("ke", Optional.empty(), Optional.of("mine"))).isTrue();
    assertThat(a.world.compareAndSet("key", Optional.empty(), Optional.of("late"))).isFalse();
    SimulatedHost b = host("b");
    assertThat(b.world.strings()).isEqualTo(Map.of("key", ""));
    assertThat(b.world.entries("ke")).isEqualTo(Map.of("a", "mine"));
    assertThat(b.world.entries("key")).isEmpty();
  }

  @Test
  void aLockHasAtMostItsSizeOfHoldersAndPassesOnWhenOneIsCutOff() throws Exception {
    SimulatedHost a = host("a");
    LockClaim first = claim(a, 2);
    LockClaim second = claim(host("b"), 2);
    awaitState(first, LockClaim.State.HELD);
    awaitState(second, LockClaim.State.HELD);
    SimulatedHost c = host("c");
    LockClaim third = claim(c, 2);
    c.settled();
    assertThat(third.state()).isEqualTo(LockClaim.State.WAITING);
    a.cut(true);
    awaitState(third, LockClaim.State.HELD);
    assertThat(first.state()).isNotEqualTo(LockClaim.State.HELD);
    a.cut(false);
    awaitState(first, LockClaim.State.LOST);
  }

  @Test
  void aDurableLockOutlastsItsHoldersSessionAndIsFreedByTheHostsNextProcess() throws Exception {
    SimulatedHost a = host("a");
    LockClaim first = claim(a, 1);
    awaitState(first, LockClaim.State.HELD);
    first.makeDurable();
    first.explain("thing[x] failed", true);
    first.withdraw();
    await().until(() -> a.link.keptLocks().equals(Map.of("roll", "graph")));
    a.cut(true);
    stop(a);
    SimulatedHost b = host("b");
    LockClaim waiting = claim(b, 1);
    await().until(() -> b.link.lockHolders().stream().noneMatch(LockHolder::connected));
    assertThat(b.link.lockHolders()).extracting(LockHolder::host).containsExactly("a");

    SimulatedHost rebooted = host("a", "elsewhere", false);
    rebooted.publish(Map.of());
    assertThat(rebooted.settled().link.keptLocks()).containsOnlyKeys("roll");
    assertThat(waiting.state()).isEqualTo(LockClaim.State.WAITING);
    claim(rebooted, 0).release(_ -> {});
    awaitState(waiting, LockClaim.State.HELD);
  }

  @Test
  void aLockThatCannotBeMadeDurableIsNotHeld() throws Exception {
    SimulatedHost a = host("a");
    LockClaim claim = claim(a, 1);
    awaitState(claim, LockClaim.State.HELD);
    a.commitsLeft.set(0);
    claim.makeDurable();
    assertThat(claim.state()).isNotEqualTo(LockClaim.State.HELD);
  }

  @Test
  void retiringAHostFreesALockThatIsAllThatIsLeftOfIt() throws Exception {
    SimulatedHost a = host("a");
    LockClaim claim = claim(a, 1);
    awaitState(claim, LockClaim.State.HELD);
    claim.makeDurable();
    stop(a);
    SimulatedHost b = host("b");
    assertThat(b.link.admin().locks()).isEqualTo(Map.of("roll", List.of("a")));
    b.link.admin().retire("a");
    assertThat(b.link.admin().locks()).isEmpty();
  }

  @Test
  void aSlotThatGivesOnlyItsHoldersSessionCountsAsTaken() throws Exception {
    SimulatedHost b = host("b");
    Bytes session = Bytes.utf8("{\"host\":\"a\",\"process\":\"1\",\"seat\":\"s\"}");
    var _ =
        b.link
            .admin()
            .store()
            .commit(List.of(), List.of(new Store.Put(WorldKeys.lock("roll") + 0, session, 0)));
    await().until(() -> !b.link.lockHolders().isEmpty());
    LockClaim claim = claim(b, 1);
    b.settled();
    assertThat(claim.state()).isEqualTo(LockClaim.State.WAITING);
    assertThat(b.link.lockHolders().getFirst().describe()).startsWith("a;");
  }

  @Test
  void afterALoneServersStartOnlyTheHostsThatAnswerOutlastTheirTime() throws Exception {
    Files.createFile(folder.resolve(SimulatedHost.ENDLESS));
    SimulatedHost left = host("left");
    SimulatedHost killed = host("killed");
    for (SimulatedHost host : List.of(left, killed, host("alive"))) {
      host.publish(Map.of());
      host.settled();
    }
    stop(left);
    killed.cut(true);
    stop(killed);

    SimulatedHost server = host("server");
    assertThat(server.world.hosts()).containsOnlyKeys("left", "killed", "alive");
    server.opening.serverStartedAlone();
    server.link.announce(Optional.empty());
    SimulatedHost other = host("other");
    await().untilAsserted(() -> assertThat(other.world.hosts()).containsOnlyKeys("alive"));
  }

  @Test
  void aHostUnderATakenNameWritesNoEntry() throws Exception {
    SimulatedHost first = host("a");
    first.publish(Map.of());
    first.settled();
    SimulatedHost second = host("a", "elsewhere", false).settled();
    second.publish(Map.of());
    assertThatThrownBy(
            () -> second.world.compareAndSetEntry("k", Optional.empty(), Optional.of("v")))
        .isInstanceOf(Failure.class);
    assertThat(host("b").world.entries("k")).isEmpty();
  }

  @Test
  void aSecondLiveHostWithOneNameIsRefusedAndWritesNoExport() throws Exception {
    SimulatedHost first = host("a");
    first.publish(Map.of("x", "first"));
    first.settled();
    SimulatedHost second = host("a", "elsewhere", false);
    second.publish(Map.of("x", "second"));
    await().until(() -> second.link.state().fatal().isPresent());
    assertThat(host("b").sees()).isEqualTo(Map.of("x", "first"));
  }

  @Test
  void aHostThatHasStoppedStaysUntilItsTimeIsUpAndItsExportsUntilItIsRetired() throws Exception {
    SimulatedHost b = host("b");
    SimulatedHost a = host("a");
    a.publish(Map.of("x", "1"));
    a.settled();
    await().until(() -> b.world.hosts().containsKey("a"));
    assertThatThrownBy(() -> b.link.admin().retire("a")).hasMessageContaining("stop it first");
    stop(a);
    await().until(() -> b.world.hosts().isEmpty());
    assertThat(b.sees()).containsKey("x");
    b.link.admin().retire("a");
    assertThat(b.sees()).isEmpty();
  }

  @Test
  void everyPlainValueSurvivesEncoding() throws Exception {
    Value value =
        Value.of(
            Map.of(
                "$base64",
                "text",
                "",
                List.of(Bytes.copyOf(new byte[] {-1, 0}), Map.of("$$", "\"\u0000😀"))));
    assertThat(WorldJson.decode(WorldJson.encode(value), Place.NOWHERE)).isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{",
        "[1,",
        "{\"a\":1,\"a\":2}",
        "{\"a\":null}",
        "{} {}",
        "{\"$base64\":\"*\"}",
        "{\"$ref\":1}"
      })
  void aMalformedValueIsAFailure(String json) {
    assertThatThrownBy(() -> WorldJson.decode(Bytes.utf8(json), Place.NOWHERE))
        .isInstanceOf(Failure.class);
  }
}
