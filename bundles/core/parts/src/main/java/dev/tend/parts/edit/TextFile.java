package dev.tend.parts.edit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Planning;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Draft;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.PathWatches;
import dev.tend.api.machine.Status;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A text file of up to 8 MiB, in which resources each keep a part. It is replaced atomically, and
 * keeps its mode, owner and attributes. An action reads it afresh, so it loses no other edit.
 */
public final class TextFile {
  private static final int ATTEMPTS = 5;
  private static final String EXISTED = "file";
  private static final String MISSING = "nothing";

  /** What to make of the text. */
  private interface Revision {
    Edit.Result of(Bytes text) throws Failure, InterruptedException;
  }

  private final Path path;
  private final Context context;
  private final Disk disk;

  public TextFile(Path path, Context context) {
    this.path = path;
    this.context = context;
    this.disk = context.machine().disk();
  }

  /** Wakes the resource when the file, or what it links to, has been saved. */
  public static void watch(Path path, Watches watches) throws IOException {
    watches.path(path, PathWatches.Scope.INPUT);
  }

  /** What a new file gets if this text goes into it: the default, unless it holds a secret. */
  public static Access accessFor(String text, Context context) {
    return context.mask(text).equals(text) ? Access.KEEP : Access.KEEP.withMode(0600);
  }

  /** Like {@link #check}, for a file that an earlier change, such as a package, may well bring. */
  public Finding checkOnceThere(Edit edit, Access ifNew) throws IOException, InterruptedException {
    if (context.planning().filter(Planning::followsChange).isPresent()
        && read().status().isEmpty()) {
      return Finding.unknown(path + " does not exist yet");
    }
    return check(edit, ifNew);
  }

  /** Finds what the edit would change. A missing file counts as empty, and is made if need be. */
  public Finding check(Edit edit, Access ifNew) throws IOException, InterruptedException {
    Finding finding = checkBeforeItsFolder(edit, ifNew);
    if (finding instanceof Change) {
      try (Spot spot = Spot.of(path, disk)) {
        return spot == null ? Finding.unknown(noFolder()) : finding;
      }
    }
    return finding;
  }

  /** Like {@link #check}, for a caller who makes the folder before the action runs. */
  public Finding checkBeforeItsFolder(Edit edit, Access ifNew)
      throws IOException, InterruptedException {
    if (context.planning().filter(plan -> plan.changes(Uid.content(path))).isPresent()) {
      return Finding.unknown(path + " is yet to be written");
    }
    Spot.Reading found = read();
    Edit.Result result = edit.apply(found.text());
    if (result.diffs().isEmpty()) {
      return Finding.inOrder();
    }
    if (isDictated()) {
      return Finding.unknown(
          "another resource dictates the content of %s, and would take this edit back; put it in that content, or edit a copy, or give a file resource replace: false"
              .formatted(path));
    }
    return change(edit, found, result, ifNew, () -> rewrite(edit::apply, ifNew, false));
  }

  /**
   * Finds what would take the edit back. A file that it made goes too, if nothing else is in it.
   */
  public Finding undo(Edit edit, Past past) throws IOException, InterruptedException {
    Bytes earlier = earlier(past).orElse(null);
    if (earlier == null) {
      return Finding.inOrder();
    }
    Spot.Reading found = read();
    if (found.status().isEmpty()) {
      return Finding.inOrder();
    }
    String edited = "its part of " + path + " is not as Tend left it";
    Edit.Result result = edit.revert(found.text(), earlier).orElse(null);
    if (result == null) {
      return Finding.spared(edited);
    }
    if (result.diffs().isEmpty()) {
      return Finding.inOrder();
    }
    if (isDictated()) {
      return Finding.spared("another resource now dictates the content of " + path);
    }
    boolean made = past.prior().get(key()).equals(Optional.of(Value.of(MISSING)));
    Revision revert =
        text -> edit.revert(text, earlier).orElseThrow(() -> new Failure(edited).untouched());
    return change(edit, found, result, Access.KEEP, () -> rewrite(revert, Access.KEEP, made));
  }

  /** The text before the resource first changed it. Empty if it never did. */
  public Optional<Bytes> earlier(Past past) throws IOException {
    Value prior = past.prior().get(key()).orElse(null);
    if (prior == null || prior.equals(Value.of(MISSING))) {
      return prior == null ? Optional.empty() : Optional.of(Bytes.EMPTY);
    }
    try (InputStream in = past.backup(key()).orElse(null)) {
      if (in == null) {
        throw new Failure(
            "the ledger lacks the earlier text of " + path + "; give up with tend ledger forget");
      }
      return Optional.of(Bytes.copyOf(in.readAllBytes()));
    }
  }

  /** The text now, which is empty if the file is missing. */
  public Bytes text() throws IOException {
    return read().text();
  }

  /** It names the file, because a resource may be pointed at another and keep its record. */
  private String key() {
    return path.normalize().toString();
  }

  private Spot.Reading read() throws IOException {
    try (Spot spot = Spot.of(path, disk)) {
      return spot == null ? Spot.Reading.MISSING : spot.read();
    }
  }

  private boolean isDictated() {
    return context.declares(Uid.content(path)) && context.knowsWholeGraph();
  }

  private Change change(
      Edit edit, Spot.Reading found, Edit.Result result, Access ifNew, Action action)
      throws Failure {
    int mode = found.status().map(Status::mode).orElse(ifNew.mode().orElse(~disk.umask()));
    boolean shown =
        edit.hasPublicDiffs()
            || context.planning().filter(Planning::showsPrivateContent).isPresent()
            || isPublic(mode);
    List<Diff> diffs = result.diffs().stream().map(it -> shown ? it : hidden(it)).toList();
    List<Backup> backups =
        found.status().stream()
            .map(status -> new Backup(key(), status.size(), () -> text().stream()))
            .toList();
    return Finding.change(result.verb(), diffs, action)
        // Of its own part alone, which the file's other edits leave as it is.
        .withFingerprint(digest(result.diffs().stream().map(Diff::found).toList().toString()))
        .withPrior(Value.Mapping.of(Map.of(key(), found.status().isPresent() ? EXISTED : MISSING)))
        .withBackups(backups);
  }

  private static Diff hidden(Diff diff) {
    return Diff.of(
        diff.field(), diff.found().map(_ -> "(private)"), diff.wanted().map(_ -> "(private)"));
  }

  private boolean isPublic(int mode) {
    try {
      Path real = Files.exists(path) ? path.toRealPath() : path;
      for (Path at = real.getParent(); at != null; at = at.getParent()) {
        if (!Files.getPosixFilePermissions(at).contains(PosixFilePermission.OTHERS_EXECUTE)) {
          return false;
        }
      }
      return (mode & 04) != 0;
    } catch (IOException cannotTell) {
      return false;
    }
  }

  private static String digest(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }

  private void rewrite(Revision revision, Access ifNew, boolean removeIfEmpty)
      throws IOException, InterruptedException {
    try (Spot spot = Spot.of(path, disk)) {
      if (spot == null) {
        throw new Failure(noFolder()).untouched();
      }
      // The engine has resources take turns by path, but two paths may lead here.
      try (Folder.Reservation _ = spot.folder().reserve(spot.name())) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
          Spot.Reading found = spot.read();
          Edit.Result result = revision.of(found.text());
          if (result.diffs().isEmpty()
              || commit(spot, found, result.text(), ifNew, removeIfEmpty)) {
            spot.folder().sync();
            return;
          }
        }
      }
    }
    throw new Failure("another program keeps changing " + path + "; try again once it has finished")
        .untouched();
  }

  private static boolean commit(
      Spot spot, Spot.Reading found, Bytes text, Access ifNew, boolean removeIfEmpty)
      throws IOException, InterruptedException {
    if (removeIfEmpty && text.size() == 0) {
      boolean still = spot.isStill(found);
      if (still) {
        spot.folder().remove(spot.name());
      }
      return still;
    }
    // Given outright, so that they are those of the file that was read, whatever has its name now.
    Access access =
        found
            .status()
            .map(it -> Access.KEEP.withMode(it.mode()).withOwner(it.owner()).withGroup(it.group()))
            .orElse(ifNew);
    try (Draft draft = spot.folder().draft(spot.name(), text.stream(), access)) {
      if (found.status().isEmpty()) {
        return draft.commitIfAbsent();
      }
      boolean still = spot.isStill(found);
      if (still) {
        draft.commit();
      }
      return still;
    }
  }

  private String noFolder() {
    return "the folder of " + path + " does not exist; declare it with a file resource";
  }
}
