package dev.tend.shell;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.cli.ledger.LedgerPages;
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
  private final LedgerPages pages;

  @Activate
  public LedgerCommands(@Reference InnerControl control, @Reference LedgerPages pages) {
    this.control = control;
    this.pages = pages;
  }

  public void list(String[] typed) throws Failure {
    Words words = new Words(Usage.LEDGER_LIST, typed);
    boolean json = words.has("--json");
    words.nothingElse();
    System.out.println(pages.list(json));
  }

  public void show(String[] typed) throws Failure {
    Words words = new Words(Usage.LEDGER_SHOW, typed);
    boolean json = words.has("--json");
    System.out.println(pages.show(words.resource(), json));
  }

  public void forget(String[] typed) throws Failure, InterruptedException {
    Words words = new Words(Usage.LEDGER_FORGET, typed);
    boolean json = words.has("--json");
    ResourceId id = words.resource();
    System.out.println(pages.forgotten(id, control.forget(id), json));
  }
}
