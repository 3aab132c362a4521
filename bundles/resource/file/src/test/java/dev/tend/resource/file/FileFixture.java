package dev.tend.resource.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Deletion;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Planning;
import dev.tend.api.kind.Uid;
import dev.tend.kit.disk.FileOwnership;
import dev.tend.linux.LinuxMachine;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs the kind on the real machine, inside a temporary folder. */
public abstract class FileFixture {
  final FileKind kind = new FileKind();
  final LinuxMachine machine = new LinuxMachine();
  final Set<Uid> declared = new HashSet<>();
  final Map<Uid, Deletion> deletions = new HashMap<>();
  boolean kindIsMissing;
  boolean undoable;
  Planning planning;
  Path root;

  final Context context =
      (Context)
          Proxy.newProxyInstance(
              Context.class.getClassLoader(),
              new Class<?>[] {Context.class},
              (_, method, arguments) ->
                  switch (method.getName()) {
                    case "machine" -> machine;
                    case "isUndoable" -> undoable;
                    case "planning" -> Optional.ofNullable(planning);
                    case "log" ->
                        Proxy.newProxyInstance(
                            Log.class.getClassLoader(),
                            new Class<?>[] {Log.class},
                            (_, _, _) -> null);
                    case "declares" -> kindIsMissing || declared.contains((Uid) arguments[0]);
                    case "whenToDelete" -> deletions.getOrDefault((Uid) arguments[0], Deletion.NOW);
                    case "sourceHolds" -> null;
                    case "holdsSecret" -> arguments[0].toString().contains("hunter2");
                    case "knowsWholeGraph" -> !kindIsMissing;
                    default -> throw new AssertionError("unexpected call of " + method);
                  });

  @BeforeEach
  void openFolder(@TempDir Path folder) throws IOException {
    root = folder.toRealPath();
    chmod("", 0755);
  }

  @AfterEach
  void closeMachine() {
    machine.close();
  }

  FileSpecBuilder file(String name) {
    return new FileSpecBuilder(root + "/" + name);
  }

  Path at(String name) {
    return root.resolve(name);
  }

  void declare(String name) {
    declared.add(Uid.path(at(name)));
  }

  Finding check(FileSpecBuilder fields) throws Exception {
    kind.validate(
        fields.spec(),
        (_, message) -> {
          throw new AssertionError(message);
        });
    return kind.check(fields.spec(), context);
  }

  Change change(FileSpecBuilder fields) throws Exception {
    Finding finding = check(fields);
    assertThat(finding).isInstanceOf(Change.class);
    return (Change) finding;
  }

  /** Makes the change that there must be, after which there must be none. */
  Change apply(FileSpecBuilder fields) throws Exception {
    Change change = change(fields);
    change.action().run();
    assertInOrder(fields);
    return change;
  }

  void assertInOrder(FileSpecBuilder fields) throws Exception {
    assertThat(check(fields)).isEqualTo(Finding.inOrder());
  }

  String obstacle(FileSpecBuilder fields) throws Exception {
    Finding finding = check(fields);
    assertThat(finding).isInstanceOf(Finding.Unknown.class);
    return ((Finding.Unknown) finding).reason();
  }

  Failure failure(Change change) {
    Failure failure = catchThrowableOfType(Failure.class, change.action()::run);
    assertThat(failure).isNotNull();
    return failure;
  }

  static List<String> diffs(Change change) {
    return change.diffs().stream()
        .map(d ->
            d.field()
                + ": "
                + d.found().map(f -> f + " -> ").orElse("")
                + d.wanted().orElse("nothing"))
        .toList();
  }

  /** Writes a file of mode 0644, in folders of mode 0755. */
  public Path write(String name, String content) throws IOException {
    mkdir(root.relativize(at(name).getParent()).toString());
    Files.writeString(at(name), content);
    chmod(name, 0644);
    return at(name);
  }

  public Path mkdir(String name) throws IOException {
    if (!Files.exists(at(name))) {
      mkdir(root.relativize(at(name).getParent()).toString());
      Files.createDirectory(at(name));
      chmod(name, 0755);
    }
    return at(name);
  }

  Path link(String name, String target) throws IOException {
    return Files.createSymbolicLink(at(name), Path.of(target));
  }

  public void chmod(String name, int mode) throws IOException {
    Files.setAttribute(at(name), "unix:mode", mode);
  }

  public String mode(String name) throws IOException {
    return FileOwnership.octal(
        (int) Files.getAttribute(at(name), "unix:mode", NOFOLLOW_LINKS) & 07777);
  }

  String owners(String name) throws IOException {
    return Files.getAttribute(at(name), "unix:uid", NOFOLLOW_LINKS)
        + ":"
        + Files.getAttribute(at(name), "unix:gid", NOFOLLOW_LINKS);
  }

  /** All that is below a folder, hidden files included. */
  List<String> tree(String name) throws IOException {
    try (Stream<Path> all = Files.walk(at(name))) {
      return all.skip(1).map(path -> at(name).relativize(path).toString()).sorted().toList();
    }
  }

  public String sh(String script) throws Exception {
    Process process =
        new ProcessBuilder("sh", "-ec", script)
            .directory(root.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output.strip();
  }
}
