package dev.tend.engine.execute;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Deletion;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Planning;
import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.Status;
import dev.tend.api.world.World;
import dev.tend.engine.compile.Step;
import dev.tend.engine.log.PluginLog;
import dev.tend.engine.record.SecretMarks;
import dev.tend.engine.record.SecretPolicy;
import dev.tend.engine.schedule.Job;
import dev.tend.engine.schedule.Scheduler;
import dev.tend.engine.world.sync.PluginWorldView;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The context of one job. */
final class JobContext implements Context {
  private final Job job;
  private final JobOutputs outputs;
  private final ProviderPool.Lease providers;
  private final Site site;
  private final Scheduler scheduler;
  private final DeletionGuard deletions;
  private volatile boolean askedAboutGraph;

  JobContext(
      Job job, JobOutputs outputs, ProviderPool.Lease providers, Site site, Scheduler scheduler) {
    this.providers = providers;
    this.job = job;
    this.outputs = outputs;
    this.site = site;
    this.scheduler = scheduler;
    deletions = new DeletionGuard(job.step(), site);
  }

  @Override
  public ResourceId id() {
    return job.step().declared().id();
  }

  @Override
  public Cause cause() {
    return job.cause();
  }

  @Override
  public Machine machine() {
    return site.machine;
  }

  @Override
  public World world() throws Failure, InterruptedException {
    site.world.link().awaitContact(Duration.ofMinutes(1));
    return new PluginWorldView(site.world);
  }

  @Override
  public <T extends Provider.Session> T use(Provider<T> provider)
      throws Failure, InterruptedException {
    return providers.use(provider);
  }

  @Override
  public Optional<Planning> planning() {
    return site.plannedChanges == null
        ? Optional.empty()
        : Optional.of(site.plannedChanges.planningFor(job, site.graph()));
  }

  @Override
  public boolean isUndoable() {
    return job.step().isUndoable();
  }

  @Override
  public Log log() {
    return new PluginLog(site.observer, id().toString(), job.secrets());
  }

  @Override
  public boolean declares(Uid uid) {
    noteQuestion();
    return site.declares(uid);
  }

  @Override
  public boolean knowsWholeGraph() {
    noteQuestion();
    return site.knowsWholeGraph();
  }

  @Override
  public Deletion whenToDelete(Uid uid) {
    noteQuestion();
    return deletions.whenToDelete(uid);
  }

  @Override
  public void sourceHolds(Map<Uid, Status> entries) {
    noteQuestion();
    deletions.sourceHolds(entries);
  }

  /** See {@link DeletionGuard#mustCheckAgain}. */
  boolean mustCheckAgain(Finding finding) throws Failure, InterruptedException {
    return deletions.mustCheckAgain(finding);
  }

  private void noteQuestion() {
    if (!askedAboutGraph) {
      askedAboutGraph = true;
      site.post(() -> scheduler.readsGraph(job));
    }
  }

  @Override
  public Path privateFolder() {
    return site.prefix.folderOf(id());
  }

  @Override
  public Path makePrivateFolder() throws IOException {
    return site.prefix.makeFolderOf(id());
  }

  @Override
  public void publish(String output, Bytes value) {
    outputs.publish(output, value);
  }

  @Override
  public Optional<Bytes> published(String output) {
    return Optional.ofNullable(job.outputs().get(output)).map(JobOutputs::bytes);
  }

  @Override
  public String mask(String text) {
    return job.secrets().maskOutput(text);
  }

  @Override
  public boolean holdsSecret(String text) {
    return job.secrets().occurIn(text)
        || (job.step() instanceof Step.Undo
            && SecretPolicy.holdsEarlierSecret(text, job.step(), site.undoRecords.marks));
  }

  @Override
  public boolean holdsSecret(Path file) {
    SecretMarks marks = site.undoRecords.marks;
    return !marks.isEmpty() && !marks.on(List.of(Uid.path(file).toString())).isEmpty();
  }

  @Override
  public boolean ownerSets(Uid uid, String field) {
    noteQuestion();
    return site.graph().ownerSets(uid, field);
  }
}
