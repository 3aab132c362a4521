package dev.tend.resource.download;

import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Change.Verb;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Objections;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Recheck;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Status;
import dev.tend.kit.PropertyHistory;
import dev.tend.kit.disk.Checksum;
import dev.tend.kit.disk.FileOwnership;
import dev.tend.kit.disk.VerifyingInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** Keeps a file that comes from a web server. Only an action uses the network. */
@Component
@Kind("download")
public final class DownloadKind implements Resource<DownloadSpec> {
  private static final String CONTENT = "content";
  private static final String ACCESS = "access";
  private static final String NONE = "none";

  private final NetworkSettings network;

  public DownloadKind() {
    this(System.getenv());
  }

  DownloadKind(Map<String, String> variables) {
    network = new NetworkSettings(variables);
  }

  @Override
  public Finding check(DownloadSpec want, Context context) throws IOException {
    TargetFile target = targetOf(want, context);
    Optional<String> missingAccount = want.ownership().missingAccount(context.machine().accounts());
    if (missingAccount.isPresent()) {
      return Finding.unknown(missingAccount.get());
    }
    Access access = want.access(context.machine().accounts());
    HttpUrl address = HttpUrl.parse(want.url()).orElseThrow();
    Action fetch = () -> fetch(want, address, access, context);
    Status status = target.status().orElse(null);
    if (status == null) {
      Uid folder = Uid.path(target.folder());
      if (!target.hasFolder() && context.planning().filter(it -> it.changes(folder)).isEmpty()) {
        return Finding.unknown(target.noFolder());
      }
      return Finding.change(
              Verb.CREATE, List.of(Diff.of(CONTENT, Optional.empty(), address)), fetch)
          .withPrior(Value.Mapping.of(Map.of(CONTENT, NONE)));
    }
    if (status.type() != Status.Type.FILE) {
      throw new Failure(target.path() + " is not a regular file; remove it, or give another path");
    }
    List<Diff> diffs = FileOwnership.diffs(status, access);
    Map<String, String> prior = new HashMap<>(Map.of(ACCESS, FileOwnership.encodeAccess(status)));
    Value.Mapping left =
        Value.Mapping.of(Map.of(ACCESS, FileOwnership.encodeAccess(status, access)));
    Optional<String> reason = reasonToFetch(want, target, context);
    boolean refresh =
        reason.isEmpty() && want.checksum().isEmpty() && context.cause() == Cause.REFRESH;
    if (reason.isEmpty() && !refresh) {
      return diffs.isEmpty()
          ? Finding.inOrder()
          : Finding.change(Verb.UPDATE, diffs, () -> target.setAccess(access))
              .withPrior(Value.Mapping.of(prior))
              .withLeft(left)
              .withFingerprint(status.version());
    }
    diffs.addFirst(Diff.of(CONTENT, reason, address));
    prior.put(CONTENT, context.isUndoable() ? target.checksum().toString() : "other");
    Change change =
        Finding.change(refresh ? Verb.REFRESH : Verb.UPDATE, diffs, fetch)
            .withPrior(Value.Mapping.of(prior))
            .withFingerprint(status.version())
            .withLeft(left)
            .withBackups(List.of(new Backup(CONTENT, status.size(), target::read)));
    return refresh ? change.always() : change;
  }

  private static Optional<String> reasonToFetch(
      DownloadSpec want, TargetFile target, Context context) throws IOException {
    if (want.checksum().isPresent()) {
      return target.hasChecksum(want.checksum().get())
          ? Optional.empty()
          : Optional.of("another checksum");
    }
    Optional<DownloadReceipt> receipt = DownloadReceipt.read(context, target.path());
    if (receipt.isEmpty()) {
      return Optional.of("not fetched by Tend");
    }
    if (!receipt.get().url().equals(DownloadReceipt.urlOf(want))) {
      return Optional.of("from another url");
    }
    return target.hasChecksum(receipt.get().content()) ? Optional.empty() : Optional.of("edited");
  }

  private void fetch(DownloadSpec want, HttpUrl address, Access access, Context context)
      throws Failure, InterruptedException {
    TargetFile target = targetOf(want, context);
    Optional<String> before = target.status().map(Status::version);
    try {
      HttpFetcher.Receiver save =
          body -> {
            var content = new VerifyingInputStream(body, want.checksum(), address.toString());
            Checksum url = DownloadReceipt.urlOf(want);
            target.replace(
                content,
                access,
                () -> new DownloadReceipt(url, content.checksum()).write(context, target.path()));
          };
      new HttpFetcher(want, address, network).fetchInto(save);
    } catch (Failure failure) {
      throw before.equals(target.status().map(Status::version)) ? failure.untouched() : failure;
    }
  }

  @Override
  public Finding undo(DownloadSpec want, Past past, Context context) throws IOException {
    TargetFile target = targetOf(want, context);
    PropertyHistory history = new PropertyHistory(past);
    String content = history.prior(CONTENT).orElse(null);
    Status status = target.status().orElse(null);
    if (status == null) {
      return content == null || content.equals(NONE)
          ? Finding.inOrder()
          : Finding.spared("someone has deleted " + target.path() + " since");
    }
    Finding edited = Finding.spared(target.path() + " is not as Tend left it");
    if (status.type() != Status.Type.FILE) {
      return edited;
    }
    Access access = history.prior(ACCESS).map(FileOwnership::decodeAccess).orElse(Access.KEEP);
    if (content == null || content.equals(target.checksum().toString())) {
      List<Diff> diffs = FileOwnership.diffs(status, access);
      if (diffs.isEmpty()) {
        return Finding.inOrder();
      }
      return history.left(ACCESS).equals(Optional.of(FileOwnership.encodeAccess(status)))
          ? Finding.change(Verb.UPDATE, diffs, () -> target.setAccess(access))
          : edited;
    }
    if (!isAsFetched(want, target, context)) {
      return edited;
    }
    Change change =
        content.equals(NONE)
            ? Finding.change(
                Verb.REMOVE, List.of(Diff.of(CONTENT, "fetched", Optional.empty())), target::remove)
            : Finding.change(
                Diff.of(CONTENT, "fetched", "as it was"), () -> restore(target, access, past));
    return change.withFingerprint(status.version());
  }

  private static boolean isAsFetched(DownloadSpec want, TargetFile target, Context context)
      throws IOException {
    Optional<DownloadReceipt> receipt = DownloadReceipt.read(context, target.path());
    return (receipt.isPresent() && target.hasChecksum(receipt.get().content()))
        || (want.checksum().isPresent() && target.hasChecksum(want.checksum().get()));
  }

  private static void restore(TargetFile target, Access access, Past past)
      throws IOException, InterruptedException {
    try (InputStream old =
        past.backup(CONTENT)
            .orElseThrow(
                () -> new Failure("the ledger has lost the earlier content").untouched())) {
      target.replace(old, access, () -> {});
    }
  }

  private static TargetFile targetOf(DownloadSpec want, Context context) {
    return new TargetFile(want.path().normalize(), context.machine().disk());
  }

  @Override
  public void watch(DownloadSpec want, Watches watches) throws IOException {
    watches.path(want.path().normalize());
  }

  @Override
  public Uids uids(DownloadSpec want) {
    return want.ownership()
        .addNeeds(
            Uids.ownsPath(want.path())
                .touches(Uid.content(want.path()))
                .rechecked(Recheck.AFTER_OTHER_KINDS));
  }

  @Override
  public void validate(DownloadSpec want, Objections objections) {
    want.validate(objections);
  }

  /** An undo fetches nothing, so it needs no credentials. */
  @Override
  public Optional<String> standInForUndo(DownloadSpec want, String field) {
    return field.equals("url") || field.equals("headers")
        ? Optional.of("https://secret.invalid/")
        : Optional.empty();
  }
}
