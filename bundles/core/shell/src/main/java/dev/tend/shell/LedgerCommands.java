package dev.tend.shell;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.control.command.LedgerQueries;
import dev.tend.engine.inner.InnerControl;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The commands that read the ledger and drop from it. */
@Component(
    service = LedgerCommands.class,
    property = {
      "osgi.command.scope=ledger",
      "osgi.command.function=list",
      "osgi.command.function=show",
      "osgi.command.function=forget"
    })
public final class LedgerCommands {
  private final InnerControl control;
  private final LedgerQueries pages;

  @Activate
  public LedgerCommands(@Reference InnerControl control, @Reference LedgerQueries pages) {
    this.control = control;
    this.pages = pages;
  }

  public void list(String[] typed) throws Failure {
    CommandArguments words = new CommandArguments(CommandUsage.LEDGER_LIST, typed);
    boolean json = words.takeFlag("--json");
    words.requireEnd();
    System.out.println(pages.list(json));
  }

  public void show(String[] typed) throws Failure {
    CommandArguments words = new CommandArguments(CommandUsage.LEDGER_SHOW, typed);
    boolean json = words.takeFlag("--json");
    System.out.println(pages.show(words.resource(), json));
  }

  public void forget(String[] typed) throws Failure, InterruptedException {
    CommandArguments words = new CommandArguments(CommandUsage.LEDGER_FORGET, typed);
    boolean json = words.takeFlag("--json");
    ResourceId id = words.resource();
    System.out.println(pages.describeForget(id, control.forget(id), json));
  }
}
