package dev.tend.shell;

import dev.tend.api.Failure;
import dev.tend.control.command.WorldRequest;
import dev.tend.control.output.PlainText;
import dev.tend.engine.internal.InternalControl;
import java.util.List;
import org.apache.felix.service.command.annotations.GogoCommand;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The commands that read and write the World's strings. */
@Component(service = WorldShellCommands.class)
@GogoCommand(
    scope = "world",
    function = {"get", "set", "rm", "ls"})
public final class WorldShellCommands {
  private final InternalControl control;

  @Activate
  public WorldShellCommands(@Reference InternalControl control) {
    this.control = control;
  }

  public void get(String[] typed) throws Failure, InterruptedException {
    perform("get", typed);
  }

  public void set(String[] typed) throws Failure, InterruptedException {
    perform("set", typed);
  }

  public void rm(String[] typed) throws Failure, InterruptedException {
    perform("rm", typed);
  }

  public void ls(String[] typed) throws Failure, InterruptedException {
    perform("ls", typed);
  }

  private void perform(String verb, String[] typed) throws Failure, InterruptedException {
    WorldRequest request = new WorldRequest(verb, List.of(typed));
    System.out.print(PlainText.escapeLines(request.perform(control.world())));
    System.out.flush();
  }
}
