package dev.tend.kit.edit;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.Sha256;
import dev.tend.api.graph.Value;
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
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.PathWatches;
import dev.tend.api.machine.Status;
import dev.tend.kit.CompositeChanges;
import dev.tend.kit.SequencedBatch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A text file of up to 8 MiB, in which resources each keep a part. It is replaced atomically, and
 * keeps its mode, owner and attributes. Edits that are ready together share one {@link
 * FileRewriter}.
 */
public final class TextFile {
  private static final String EXISTED = "file";
  private static final String MISSING = "nothing";

  /** What the engine puts in a backup in place of another resource's secret. */
  private static final String MASK = "(secret)";

  /** What an edit would do to the file as it was found. */
  private record Preview(
      Optional<Status> found, Change.Verb verb, List<Diff> diffs, boolean onlyAppends) {}

  /** It is equal for all edits of one file, so that a batch of them has one backup. */
  private record CurrentText(Path path, Disk disk) implements Backup.Source {
    @Override
    public InputStream open() throws IOException {
      return read(path, disk).text().stream();
    }
  }

  private final Path path;
  private final Context context;
  private final Disk disk;
  private final boolean addsSecret;

  public TextFile(Path path, Context context) {
    this(path, context, false);
  }

  private TextFile(Path path, Context context, boolean addsSecret) {
    this.addsSecret = addsSecret;
    this.path = path;
    this.context = context;
    this.disk = context.machine().disk();
  }

  /** Wakes the resource when the file, or what it links to, has been saved. */
  public static void watch(Path path, Watches watches) throws IOException {
    watches.path(path, PathWatches.Scope.INPUT);
  }

  /**
   * For an edit that adds this text. A secret in it makes a new file private, and needs an old one
   * to be.
   */
  public static TextFile forAdding(String text, Path path, Context context) {
    return new TextFile(path, context, context.holdsSecret(text));
  }

  /** Like {@link #check}, for a file that an earlier change, such as a package, may well bring. */
  public Finding checkOnceItExists(TextEdit edit, Access ifNew)
      throws IOException, InterruptedException {
    if (context.planning().filter(Planning::followsChange).isPresent()
        && read().status().isEmpty()) {
      return Finding.unknown(path + " does not exist yet");
    }
    return check(edit, ifNew);
  }

  /** Finds what the edit would change. A missing file counts as empty, and is made if need be. */
  public Finding check(TextEdit edit, Access ifNew) throws IOException, InterruptedException {
    Finding finding = checkAssumingFolder(edit, ifNew);
    if (finding instanceof Change) {
      try (FileLocation location = FileLocation.of(path, disk)) {
        return location == null ? Finding.unknown(noFolder(path)) : finding;
      }
    }
    return finding;
  }

  /** Like {@link #check}, for a caller who makes the folder before the action runs. */
  public Finding checkAssumingFolder(TextEdit edit, Access ifNew)
      throws IOException, InterruptedException {
    if (context.planning().filter(plan -> plan.changes(Uid.content(path))).isPresent()) {
      return Finding.unknown(path + " is yet to be written");
    }
    // In a plan, an earlier change may yet give the file its mode.
    FileRewriter.Revision revision =
        addsSecret && context.planning().filter(Planning::followsChange).isEmpty()
            ? SecretEditGuard.guarding(edit::apply, path, context)
            : edit::apply;
    Preview preview;
    try {
      preview = preview(revision);
    } catch (Failure refusal) {
      // Half of a file may well be one that the edit cannot read.
      return writer(false).map(Finding::waiting).orElseThrow(() -> refusal);
    }
    if (preview.diffs().isEmpty()) {
      return Finding.inOrder();
    }
    if (isContentDeclared()) {
      return Finding.unknown(
          "another resource dictates the content of %s, and would take this edit back; put it in that content, or edit a copy, or give a file resource replace: false"
              .formatted(path));
    }
    return change(
        edit,
        preview,
        new FileRewriter.Request(revision, addsSecret ? ifNew.withMode(0600) : ifNew, false));
  }

  /** Like {@link #undo}, in each file that the resource has ever edited. */
  public static Finding undoEverywhere(TextEdit edit, Past past, Context context)
      throws IOException, InterruptedException {
    List<Finding> findings = new ArrayList<>();
    for (Value.Entry entry : past.prior().entries()) {
      if (entry.key().startsWith("/")) {
        findings.add(new TextFile(Path.of(entry.key()), context).undo(edit, past));
      }
    }
    // A file in which the part is spared must not keep the others from being undone.
    if (findings.stream().anyMatch(Change.class::isInstance)) {
      findings.removeIf(Finding.Spared.class::isInstance);
    }
    return CompositeChanges.inSequence(findings.toArray(Finding[]::new));
  }

  /**
   * Finds what would take the edit back. A file that it made goes too, if nothing else is in it.
   */
  public Finding undo(TextEdit edit, Past past) throws IOException, InterruptedException {
    Bytes earlier = earlierText(past).orElse(null);
    if (earlier == null) {
      return Finding.inOrder();
    }
    if (read().status().isEmpty()) {
      return Finding.inOrder();
    }
    Failure edited = new Failure("its part of " + path + " is not as Tend left it").untouched();
    Failure masked =
        new Failure("its part of " + path + " held a secret before, which Tend has not kept")
            .untouched();
    FileRewriter.Revision revert =
        text -> {
          TextEdit.Result result = edit.revert(text, earlier).orElseThrow(() -> edited);
          if (result.text().lossyText().contains(MASK) && !text.lossyText().contains(MASK)) {
            throw masked;
          }
          return result;
        };
    Preview preview;
    try {
      preview = preview(revert);
    } catch (Failure refusal) {
      if (!refusal.equals(edited) && !refusal.equals(masked)) {
        throw refusal;
      }
      return writer(false).map(Finding::waiting).orElse(Finding.spared(refusal.message()));
    }
    if (preview.diffs().isEmpty()) {
      return Finding.inOrder();
    }
    if (isContentDeclared()) {
      return Finding.spared("another resource now dictates the content of " + path);
    }
    boolean made = past.prior().get(key()).equals(Optional.of(Value.of(MISSING)));
    return change(edit, preview, new FileRewriter.Request(revert, Access.KEEP, made));
  }

  /** The text before the resource first changed it. Empty if it never did. */
  public Optional<Bytes> earlierText(Past past) throws IOException {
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

  private FileLocation.Snapshot read() throws IOException {
    return read(path, disk);
  }

  private static FileLocation.Snapshot read(Path path, Disk disk) throws IOException {
    try (FileLocation location = FileLocation.of(path, disk)) {
      return location == null ? FileLocation.Snapshot.MISSING : location.read();
    }
  }

  private boolean isContentDeclared() {
    return context.declares(Uid.content(path)) && context.knowsWholeGraph();
  }

  /** Checks of one file take turns here, so that only one of them holds its text at a time. */
  private Preview preview(FileRewriter.Revision revision) throws IOException, InterruptedException {
    try (FileLocation location = FileLocation.of(path, disk);
        Folder.Reservation _ =
            location == null ? null : location.folder().reserve(location.name())) {
      FileLocation.Snapshot found =
          location == null ? FileLocation.Snapshot.MISSING : location.read();
      TextEdit.Result result = revision.of(found.text());
      boolean onlyAppends =
          !result.diffs().isEmpty() && found.appendedIn(result.text()).isPresent();
      return new Preview(found.status(), result.verb(), result.diffs(), onlyAppends);
    }
  }

  /**
   * Says why the file must be left alone for now. Adding lines disturbs no program that does so.
   */
  private Optional<String> writer(boolean onlyAppends) throws Failure {
    try (FileLocation location = FileLocation.of(path, disk)) {
      Optional<String> reason = location == null ? Optional.empty() : location.beingWritten(disk);
      return location != null
              && reason.isPresent()
              && onlyAppends
              && location.isHeldByAppenders(disk)
          ? Optional.empty()
          : reason;
    }
  }

  private Finding change(TextEdit edit, Preview preview, FileRewriter.Request request)
      throws Failure {
    Optional<String> writer =
        context.planning().isPresent() ? Optional.empty() : writer(preview.onlyAppends());
    if (writer.isPresent()) {
      return Finding.waiting(writer.get());
    }
    Optional<Status> found = preview.found();
    int mode = found.map(Status::mode).orElse(request.ifNew().mode().orElse(~disk.umask()));
    boolean shown =
        edit.hasPublicDiffs()
            || context.planning().filter(Planning::showsPrivateContent).isPresent()
            || isPublic(mode);
    List<Diff> diffs = preview.diffs().stream().map(it -> shown ? it : hidden(it)).toList();
    List<Backup> backups =
        found.stream()
            .map(status -> new Backup(key(), status.size(), new CurrentText(path, disk)))
            .toList();
    Change change =
        Finding.change(preview.verb(), diffs, () -> rewriteAlone(request))
            // Of its own part alone, which the file's other edits leave as it is.
            .withFingerprint(
                Sha256.hex(preview.diffs().stream().map(Diff::found).toList().toString()))
            .withPrior(Value.Mapping.of(Map.of(key(), found.isPresent() ? EXISTED : MISSING)))
            .withBackups(backups);
    return SequencedBatch.join(change, key(), request, all -> FileRewriter.run(path, disk, all));
  }

  private void rewriteAlone(FileRewriter.Request request) throws IOException, InterruptedException {
    Failure refusal = FileRewriter.run(path, disk, List.of(request)).get(request);
    if (refusal != null) {
      throw refusal;
    }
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

  static String noFolder(Path path) {
    return "the folder of " + path + " does not exist; declare it with a file resource";
  }
}
