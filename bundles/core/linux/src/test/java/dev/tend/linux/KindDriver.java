package dev.tend.linux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Bytes;
import dev.tend.api.Log;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Deletion;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Planning;
import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.PathWatches.Scope;
import dev.tend.api.machine.Status;
import dev.tend.api.world.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes the engine's place for one resource, on the real machine, and records what it is told. */
public final class KindDriver<S extends Record> implements Context, Watches, Log, AutoCloseable {
  /** The one secret that {@link #mask} knows. */
  public static final String SECRET = "hunter2";

  public final RecordingSignal signals = new RecordingSignal();
  public final List<String> logged = new ArrayList<>();
  public final List<Duration> periods = new ArrayList<>();
  public final Map<String, Bytes> outputs = new HashMap<>();

  private final LinuxMachine machine = new LinuxMachine();
  private final List<Subscription> subscriptions = new ArrayList<>();
  private final Resource<S> kind;
  private final Path folder;
  private Cause cause = Cause.START;

  public KindDriver(Resource<S> kind, Path folder) {
    this.kind = kind;
    this.folder = folder;
  }

  /** Each objection as {@code field: message}. */
  public List<String> objections(S want) {
    List<String> objections = new ArrayList<>();
    kind.validate(want, (field, message) -> objections.add(field + ": " + message));
    return objections;
  }

  public void watch(S want) throws Exception {
    kind.watch(want, this);
  }

  public void unwatch() {
    subscriptions.forEach(Subscription::close);
    subscriptions.clear();
  }

  public Finding check(S want, Cause cause) throws Exception {
    this.cause = cause;
    return kind.check(want, this);
  }

  /** Checks, expects a change, and makes it. */
  public Change apply(S want, Cause cause) throws Exception {
    Finding finding = check(want, cause);
    assertThat(finding).isInstanceOf(Change.class);
    Change change = (Change) finding;
    change.action().run();
    return change;
  }

  public void expectInOrder(S want, Cause... causes) throws Exception {
    for (Cause each : causes) {
      assertThat(check(want, each)).as("on %s", each).isEqualTo(Finding.inOrder());
    }
  }

  /** Returns once every earlier change to a watched path has been signalled. */
  public void settle() throws IOException {
    Path barrier = folder.resolve("barrier");
    RecordingSignal seen = new RecordingSignal();
    try (Subscription _ = machine.pathWatches().watch(barrier, Scope.ENTRY, seen)) {
      Files.createDirectory(barrier);
      seen.awaitChange();
      Files.delete(barrier);
      seen.awaitChange();
    }
  }

  @Override
  public ResourceId id() {
    return new ResourceId("test", "it");
  }

  @Override
  public Cause cause() {
    return cause;
  }

  @Override
  public Machine machine() {
    return machine;
  }

  @Override
  public World world() {
    throw new AssertionError("this kind should not need the World");
  }

  @Override
  public <T extends Provider.Session> T use(Provider<T> provider) {
    throw new AssertionError("this kind should not need a provider");
  }

  @Override
  public Optional<Planning> planning() {
    return Optional.empty();
  }

  @Override
  public boolean isUndoable() {
    return false;
  }

  @Override
  public Log log() {
    return this;
  }

  @Override
  public boolean declares(Uid uid) {
    return false;
  }

  @Override
  public Deletion whenToDelete(Uid uid) {
    return declares(uid) ? Deletion.NEVER : Deletion.NOW;
  }

  @Override
  public void sourceHolds(Map<Uid, Status> entries) {}

  @Override
  public boolean knowsWholeGraph() {
    return true;
  }

  @Override
  public Path privateFolder() {
    return folder.resolve("prefix/private");
  }

  @Override
  public Path makePrivateFolder() throws IOException {
    return Files.createDirectories(privateFolder());
  }

  @Override
  public void publish(String output, Bytes value) {
    assertThat(kind.outputs()).anyMatch(declared -> declared.name().equals(output));
    outputs.put(output, value);
  }

  @Override
  public Optional<Bytes> published(String output) {
    return Optional.ofNullable(outputs.get(output));
  }

  @Override
  public String mask(String text) {
    return text.replace(SECRET, "***");
  }

  @Override
  public void path(Path path) throws IOException {
    path(path, Scope.ENTRY);
  }

  @Override
  public void path(Path path, Scope scope) throws IOException {
    add(machine.pathWatches().watch(path, scope, signals));
  }

  @Override
  public void every(Duration period) {
    periods.add(period);
  }

  @Override
  public void add(Subscription subscription) {
    subscriptions.add(subscription);
  }

  @Override
  public Signal signal() {
    return signals;
  }

  @Override
  public void debug(String message) {
    logged.add("debug: " + message);
  }

  @Override
  public void info(String message) {
    logged.add("info: " + message);
  }

  @Override
  public void warn(String message) {
    logged.add("warn: " + message);
  }

  @Override
  public void close() {
    unwatch();
    machine.close();
  }
}
