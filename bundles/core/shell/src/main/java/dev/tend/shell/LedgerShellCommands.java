package dev.tend.shell;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.control.command.LedgerQueries;
import dev.tend.engine.internal.InternalControl;
import org.apache.felix.service.command.annotations.GogoCommand;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The commands that read the ledger and drop from it. */
@Component(service = LedgerShellCommands.class)
@GogoCommand(
    scope = "ledger",
    function = {"list", "show", "forget"})
public final class LedgerShellCommands {
  private final InternalControl control;
  private final LedgerQueries queries;

  @Activate
  public LedgerShellCommands(@Reference InternalControl control, @Reference LedgerQueries queries) {
    this.control = control;
    this.queries = queries;
  }

  public void list(String[] typed) throws Failure {
    boolean json = new CommandArguments(CommandUsage.LEDGER_LIST, typed).onlyJsonFlag();
    System.out.println(queries.list(json));
  }

  public void show(String[] typed) throws Failure {
    CommandArguments words = new CommandArguments(CommandUsage.LEDGER_SHOW, typed);
    boolean json = words.takeJsonFlag();
    System.out.println(queries.show(words.resource(), json));
  }

  public void forget(String[] typed) throws Failure, InterruptedException {
    CommandArguments words = new CommandArguments(CommandUsage.LEDGER_FORGET, typed);
    boolean json = words.takeJsonFlag();
    ResourceId id = words.resource();
    System.out.println(queries.describeForget(id, control.forget(id), json));
  }
}
