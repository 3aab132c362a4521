package dev.tend.shell;

import dev.tend.api.Failure;
import dev.tend.control.output.PlainText;
import dev.tend.engine.inner.InnerControl;
import dev.tend.kit.json.JsonWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.apache.felix.service.command.annotations.GogoCommand;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The commands that show and free the World's locks. */
@Component(service = LockCommands.class)
@GogoCommand(
    scope = "tend",
    function = {"locks", "unlock"})
public final class LockCommands {
  private final InnerControl control;

  @Activate
  public LockCommands(@Reference InnerControl control) {
    this.control = control;
  }

  public void locks(String[] typed) throws Failure, InterruptedException {
    boolean json = new CommandArguments(CommandUsage.TEND_LOCKS, typed).onlyJsonFlag();
    SortedMap<String, List<String>> locks = control.world().locks();
    if (json) {
      System.out.println(JsonWriter.toText(Map.of("locks", locks)));
    } else if (locks.isEmpty()) {
      System.out.println("no lock is held");
    } else {
      locks.forEach((name, hosts) -> print(name + ": held by ", hosts));
    }
  }

  public void unlock(String[] typed) throws Failure, InterruptedException {
    if (typed.length < 1 || typed.length > 2) {
      throw CommandUsage.TEND_UNLOCK.usageError("name a lock, and perhaps one of its holders");
    }
    // A graph writes the size after the name.
    boolean isName = control.world().locks().containsKey(typed[0]);
    String name = isName ? typed[0] : typed[0].replaceFirst(":[0-9]+$", "");
    Optional<String> host = typed.length > 1 ? Optional.of(typed[1]) : Optional.empty();
    List<String> holders = control.world().unlock(name, host);
    if (holders.isEmpty()) {
      String who = host.map(it -> it + " does not hold").orElse("no host holds");
      throw new Failure(who + " the lock \"" + name + "\"; tend:locks lists those that are held");
    }
    print(name + ": taken from ", holders);
  }

  private static void print(String head, List<String> hosts) {
    System.out.println(PlainText.escape(head + String.join(", ", hosts)));
  }
}
