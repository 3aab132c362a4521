package dev.tend.itests.cluster;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.Polling;
import dev.tend.itests.harness.TendCommand;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.awaitility.core.ConditionFactory;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A host with a prefix and URLs of its own, whose Tend can be started again and again. */
final class ClusterHost {
  final TestSite site = new TestSite();
  final String name;
  final String clientUrl;
  final String peerUrl;
  private final List<String> flags = new ArrayList<>();
  private String wrapper = "";
  private @Nullable TendProcess tend;

  ClusterHost(String name, String clientUrl, String peerUrl) {
    this.name = name;
    this.clientUrl = clientUrl;
    this.peerUrl = peerUrl;
    with("--hostname", name, "--client-urls", clientUrl, "--server-urls", peerUrl);
  }

  ClusterHost with(String... more) {
    flags.addAll(List.of(more));
    return this;
  }

  ClusterHost seededBy(ClusterHost seed) {
    return with("--seeds", seed.clientUrl);
  }

  ClusterHost replacing(String flag, String value) {
    flags.set(flags.indexOf(flag) + 1, value);
    return this;
  }

  ClusterHost without(String flag) {
    flags.remove(flag);
    return this;
  }

  /** Its client URL as it is really spoken, whatever the flag says. */
  String tlsUrl() {
    return clientUrl.replace("http:", "https:");
  }

  /** Runs its Tend under this command, which must become it. */
  ClusterHost under(String command) {
    wrapper = command;
    return this;
  }

  TendCommand launch(String... words) {
    return site.tend(words)
        .with(flags.toArray(String[]::new))
        .after("set -- " + wrapper + " \"$@\"");
  }

  /** Runs its graph, if it has one. */
  ClusterHost start() throws IOException {
    tend =
        (Files.exists(site.path(TestSite.GRAPH)) ? launch("run", TestSite.GRAPH) : launch("run"))
            .start();
    return this;
  }

  TendProcess tend() {
    return Objects.requireNonNull(tend);
  }

  void stop() throws IOException {
    tend().stop().succeeded();
  }

  /** Kills Tend alone, and sees that its etcd goes with it. */
  void kill() throws IOException {
    List<Long> servers = servers();
    tend().signal("KILL").awaitExit();
    servers.forEach(Polling::awaitEnd);
  }

  /** The process ids of its etcd children. */
  List<Long> servers() {
    return ProcessHandle.of(tend().pid()).stream()
        .flatMap(ProcessHandle::children)
        .filter(child -> child.info().command().orElse("").endsWith("/etcd"))
        .map(ProcessHandle::pid)
        .toList();
  }

  Path data() {
    return site.path("prefix/world/etcd/data");
  }

  TendResult cluster(String... words) throws IOException {
    return site.tend("cluster").with(words).finish();
  }

  JsonNode status() {
    return JsonMapper.shared().readTree(site.askShell("cluster:status --json"));
  }

  /** Waits until these are all the members, and are healthy voters. */
  void awaitVoters(String... names) {
    awaitSlowly()
        .untilAsserted(() -> {
          JsonNode status = status();
          assertThat(members(status, "name"))
              .as("%s in:%n%s", status, tend().log())
              .containsExactly(names);
          assertThat(members(status, "voting")).containsOnly("true");
          assertThat(members(status, "healthy")).containsOnly("true");
          assertThat(status.required("error").isNull()).as("%s", status).isTrue();
        });
  }

  void awaitSpares(String... names) {
    awaitSlowly()
        .untilAsserted(() -> assertThat(texts(status().required("spares"))).containsExactly(names));
  }

  String leader() {
    JsonNode status =
        awaitSlowly().until(this::status, it -> members(it, "leader").contains("true"));
    return members(status, "name").get(members(status, "leader").indexOf("true"));
  }

  void set(String key, String value) {
    awaitSlowly().untilAsserted(() -> site.askShell("world:set " + key + " " + value));
  }

  void awaitString(String key, String value) {
    awaitSlowly()
        .untilAsserted(
            () -> assertThat(site.askShell("world:get " + key)).isEqualToIgnoringNewLines(value));
  }

  static List<String> members(JsonNode status, String field) {
    return status
        .required("members")
        .valueStream()
        .map(member -> member.required(field).asString())
        .toList();
  }

  static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asString).toList();
  }

  /** Polls less often, for conditions that make a host query all its servers. */
  static ConditionFactory awaitSlowly() {
    return await().pollInterval(Duration.ofMillis(400));
  }
}
