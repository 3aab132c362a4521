package dev.tend.shell;

import dev.tend.api.Failure;
import dev.tend.control.command.ClusterOperations;
import dev.tend.engine.inner.InnerControl;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The commands about the cluster that the run takes part in. */
@Component(
    service = ClusterCommands.class,
    property = {
      "osgi.command.scope=cluster",
      "osgi.command.function=status",
      "osgi.command.function=retire",
      "osgi.command.function=resize",
      "osgi.command.function=recover"
    })
public final class ClusterCommands {
  private static final String JSON = "--json";

  private final InnerControl control;

  @Activate
  public ClusterCommands(@Reference InnerControl control) {
    this.control = control;
  }

  public void status(String[] typed) throws Failure, InterruptedException {
    CommandArguments words = new CommandArguments(CommandUsage.CLUSTER_STATUS, typed);
    boolean json = words.takeFlag(JSON);
    words.requireEnd();
    System.out.println(errands().status(json));
  }

  public void retire(String[] typed) throws Failure, InterruptedException {
    CommandArguments words = new CommandArguments(CommandUsage.CLUSTER_RETIRE, typed);
    boolean json = words.takeFlag(JSON);
    String host =
        words
            .optionalWord()
            .orElseThrow(() -> CommandUsage.CLUSTER_RETIRE.usageError("name a host"));
    System.out.println(errands().retire(host, json));
  }

  public void resize(String[] typed) throws Failure, InterruptedException {
    CommandArguments words = new CommandArguments(CommandUsage.CLUSTER_RESIZE, typed);
    boolean json = words.takeFlag(JSON);
    String size =
        words
            .optionalWord()
            .orElseThrow(() -> CommandUsage.CLUSTER_RESIZE.usageError("give a size"));
    System.out.println(errands().resize(size, json));
  }

  public void recover(String[] typed) throws Failure, InterruptedException {
    CommandArguments words = new CommandArguments(CommandUsage.CLUSTER_RECOVER, typed);
    boolean json = words.takeFlag(JSON);
    words.requireEnd();
    System.out.println(errands().recover(json));
  }

  private ClusterOperations errands() throws Failure, InterruptedException {
    return new ClusterOperations(control.world());
  }
}
