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
import dev.tend.kit.PropertyHistory;
import dev.tend.kit.disk.DiskEntries;
import dev.tend.kit.edit.FileLocation.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A text file of up to 8 MiB, in which resources each manage a part. A kind returns the findings of
 * {@link #check} and {@link #undo} as its own, and declares the path with {@link
 * dev.tend.api.kind.Uids#edits}.
 *
 * <p>The file is replaced atomically, and keeps its mode, owner and attributes. Edits that are
 * ready together share one replacement and one backup. What other programs write meanwhile is kept.
 * Diffs are hidden unless every user can read the file.
 */
public final class TextFile {
  private static final int OTHERS_READ = 04;

  // The values of the prior state, which are a stored format.
  private static final String EXISTED = "file";
  private static final String MISSING = "nothing";

  /** What an edit would do to the file as it was found. */
  private record Preview(
      Optional<Status> found, Change.Verb verb, List<Diff> diffs, boolean onlyAppends) {}

  /**
   * The source of the backup. It is equal for all edits of one file, so that a batch of them reads
   * the file once.
   */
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

  /**
   * The file at an absolute path, for one check or undo. If the edit adds text from the graph, use
   * {@link #forAdding}.
   */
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
   * The file for an edit that adds this text. If the text holds a secret, a new file gets mode
   * 0600, and an existing file that every user can read is refused unless the graph declares its
   * mode.
   */
  public static TextFile forAdding(String text, Path path, Context context) {
    return new TextFile(path, context, context.holdsSecret(text));
  }

  /**
   * Like {@link #check}, but in a plan a missing file is unknown if an earlier change, such as a
   * package, may yet bring it.
   */
  public Finding checkOnceItExists(TextEdit edit, Access ifNew)
      throws IOException, InterruptedException {
    if (context.planning().filter(Planning::followsChange).isPresent()
        && read(path, disk).status().isEmpty()) {
      return Finding.unknown(path + " does not exist yet");
    }
    return check(edit, ifNew);
  }

  /**
   * Finds what the edit would change. The finding is waiting while another program writes the file,
   * and unknown if the folder is missing or another resource declares the whole content.
   *
   * @param ifNew the mode and owners for a missing file, which counts as empty and is made if need
   *     be
   */
  public Finding check(TextEdit edit, Access ifNew) throws IOException, InterruptedException {
    Finding finding = checkAssumingFolder(edit, ifNew);
    if (finding instanceof Change) {
      try (FileLocation location = FileLocation.of(path, disk)) {
        return location == null ? Finding.unknown(FileRewriter.noFolder(path)) : finding;
      }
    }
    return finding;
  }

  /** Like {@link #check}, for a caller that makes the folder before the action runs. */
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
      // The edit may have refused the text only because a program is half-way through saving it.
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
    Access access = addsSecret ? ifNew.withMode(0600) : ifNew;
    return change(
        edit.hasPublicDiffs(), preview, new FileRewriter.Request(revision, access, false));
  }

  /**
   * Finds what would take the edit back. It is spared if someone else has changed its part of the
   * text. A file that the resource made is removed, if nothing else is left in it.
   */
  public Finding undo(TextEdit edit, Past past) throws IOException, InterruptedException {
    Set<String> spared = new LinkedHashSet<>();
    return EditReversal.combine(
        List.of(revert(List.of(edit), past, spared)), spared, context.log());
  }

  /**
   * Like {@link #undo}, in each file that the resource has ever edited. If only some edits are
   * spared, the others are still taken back, and the change says what it leaves.
   *
   * @param edits gives the edits to take back in the file at a normalised path, the latest first
   */
  public static Finding undoEverywhere(
      Function<Path, List<? extends TextEdit>> edits, Past past, Context context)
      throws IOException, InterruptedException {
    List<Finding> findings = new ArrayList<>();
    Set<String> spared = new LinkedHashSet<>();
    for (Value.Entry entry : past.prior().entries()) {
      if (entry.key().startsWith("/")) {
        Path path = Path.of(entry.key());
        findings.add(new TextFile(path, context).revert(edits.apply(path), past, spared));
      }
    }
    return EditReversal.combine(findings, spared, context.log());
  }

  private Finding revert(List<? extends TextEdit> edits, Past past, Set<String> spared)
      throws IOException, InterruptedException {
    Bytes earlier = earlierText(past).orElse(null);
    if (earlier == null || read(path, disk).status().isEmpty()) {
      return Finding.inOrder();
    }
    EditReversal reversal = new EditReversal(path, edits, earlier);
    int sparedBefore = spared.size();
    Preview preview = preview(text -> reversal.revert(text, spared));
    // A part only looks edited if a program is half-way through saving the file.
    Optional<String> writer = spared.size() > sparedBefore ? writer(false) : Optional.empty();
    if (writer.isPresent() || preview.diffs().isEmpty()) {
      return writer.map(Finding::waiting).orElse(Finding.inOrder());
    }
    if (isContentDeclared()) {
      spared.add("another resource now dictates the content of " + path);
      return Finding.inOrder();
    }
    boolean made = past.prior().get(key()).equals(Optional.of(Value.of(MISSING)));
    return change(
        edits.stream().allMatch(TextEdit::hasPublicDiffs),
        preview,
        new FileRewriter.Request(reversal.sparingOnly(spared), Access.KEEP, made));
  }

  /** The text before the resource first changed it. Empty if it never did. */
  public Optional<Bytes> earlierText(Past past) throws IOException {
    Value prior = past.prior().get(key()).orElse(null);
    if (prior == null || prior.equals(Value.of(MISSING))) {
      return prior == null ? Optional.empty() : Optional.of(Bytes.EMPTY);
    }
    Optional<Bytes> backup = new PropertyHistory(past).backup(key());
    if (backup.isEmpty()) {
      throw new Failure(
          "the ledger lacks the earlier text of " + path + "; give up with tend ledger forget");
    }
    return backup;
  }

  /** The text now, which is empty if the file is missing. */
  public Bytes text() throws IOException {
    return read(path, disk).text();
  }

  /**
   * The key in the prior state. It is the path, because a resource may be pointed at another file
   * and keep its record.
   */
  private String key() {
    return path.normalize().toString();
  }

  private static Snapshot read(Path path, Disk disk) throws IOException {
    try (FileLocation location = FileLocation.of(path, disk)) {
      return location == null ? Snapshot.MISSING : location.read();
    }
  }

  private boolean isContentDeclared() {
    return context.declares(Uid.content(path)) && context.knowsWholeGraph();
  }

  /** Checks of one file run one at a time, so that only one copy of its text is in memory. */
  private Preview preview(FileRewriter.Revision revision) throws IOException, InterruptedException {
    try (FileLocation location = FileLocation.of(path, disk);
        Folder.Reservation _ =
            location == null ? null : location.folder().reserve(location.name())) {
      Snapshot found = location == null ? Snapshot.MISSING : location.read();
      TextEdit.Result result = revision.of(found.text());
      boolean onlyAppends =
          !result.diffs().isEmpty() && found.appendedIn(result.text()).isPresent();
      return new Preview(found.status(), result.verb(), result.diffs(), onlyAppends);
    }
  }

  /**
   * Why the edit must wait for another program. An edit that only appends need not wait for
   * programs that only append.
   */
  private Optional<String> writer(boolean onlyAppends) throws Failure {
    try (FileLocation location = FileLocation.of(path, disk)) {
      Optional<String> reason = location == null ? Optional.empty() : location.beingWritten();
      boolean harmless =
          location != null && reason.isPresent() && onlyAppends && location.isHeldByAppenders();
      return harmless ? Optional.empty() : reason;
    }
  }

  private Finding change(boolean hasPublicDiffs, Preview preview, FileRewriter.Request request)
      throws Failure {
    Optional<String> writer =
        context.planning().isPresent() ? Optional.empty() : writer(preview.onlyAppends());
    if (writer.isPresent()) {
      return Finding.waiting(writer.get());
    }
    Optional<Status> found = preview.found();
    int mode = found.map(Status::mode).orElse(request.ifNew().mode().orElse(~disk.umask()));
    boolean shown =
        hasPublicDiffs
            || context.planning().filter(Planning::showsPrivateContent).isPresent()
            || ((mode & OTHERS_READ) != 0
                && DiskEntries.canOthersReach(DiskEntries.resolveLinks(path, disk).toString()));
    List<Diff> diffs = preview.diffs().stream().map(it -> shown ? it : hidden(it)).toList();
    List<Backup> backups =
        found.stream()
            .map(status -> new Backup(key(), status.size(), new CurrentText(path, disk)))
            .toList();
    Change change =
        Finding.change(preview.verb(), diffs, () -> rewriteAlone(request))
            // It covers only this edit's part, so that the file's other edits do not make a saved
            // plan stale.
            .withFingerprint(
                Sha256.hex(preview.diffs().stream().map(Diff::found).toList().toString()))
            .withPrior(Value.Mapping.of(Map.of(key(), found.isPresent() ? EXISTED : MISSING)))
            .withBackups(backups);
    return CompositeChanges.batched(
        change, key(), request, all -> FileRewriter.run(path, disk, all));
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
}
