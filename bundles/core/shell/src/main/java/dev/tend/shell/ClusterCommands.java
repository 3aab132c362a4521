package dev.tend.shell;

import dev.tend.api.Failure;
import dev.tend.cli.show.ClusterErrands;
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
    Words words = new Words(Usage.CLUSTER_STATUS, typed);
    boolean json = words.has(JSON);
    words.nothingElse();
    System.out.println(errands().status(json));
  }

  public void retire(String[] typed) throws Failure, InterruptedException {
    Words words = new Words(Usage.CLUSTER_RETIRE, typed);
    boolean json = words.has(JSON);
    String host =
        words.optionalWord().orElseThrow(() -> Usage.CLUSTER_RETIRE.misuse("name a host"));
    System.out.println(errands().retire(host, json));
  }

  public void resize(String[] typed) throws Failure, InterruptedException {
    Words words = new Words(Usage.CLUSTER_RESIZE, typed);
    boolean json = words.has(JSON);
    String size =
        words.optionalWord().orElseThrow(() -> Usage.CLUSTER_RESIZE.misuse("give a size"));
    System.out.println(errands().resize(size, json));
  }

  public void recover(String[] typed) throws Failure, InterruptedException {
    Words words = new Words(Usage.CLUSTER_RECOVER, typed);
    boolean json = words.has(JSON);
    words.nothingElse();
    System.out.println(errands().recover(json));
  }

  private ClusterErrands errands() throws Failure, InterruptedException {
    return new ClusterErrands(control.world());
  }
}
