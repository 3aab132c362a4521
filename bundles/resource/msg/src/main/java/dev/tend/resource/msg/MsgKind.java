package dev.tend.resource.msg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Default;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Objections;
import dev.tend.api.kind.Resource;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** Says something in Tend's log, and perhaps in the journal and syslog. */
@Component
@Kind("msg")
public final class MsgKind implements Resource<MsgKind.Spec> {
  /** Within what the kernel lets one datagram hold by default. */
  private static final int LARGEST_SENT = 128 << 10;

  @Doc(
      "Logs a message at start and whenever it is notified; each time counts as a change. Under"
          + " noop it is logged too, but not sent to the journal or syslog.")
  public record Spec(
      @Doc("The message. For the journal and syslog, at most 128 KiB with its fields.") @Default("")
          String body,
      @Doc(
              "Emerg, Alert, Crit, Err, Warning, Notice, Info or Debug, in any case. Anything else"
                  + " means Notice.")
          @Default("Notice")
          String priority,
      @Doc(
              "More fields for the journal, which gets their names in capitals. A name has letters,"
                  + " digits and _, and does not start with _.")
          Map<String, String> fields,
      @Doc("Also sends the message to the systemd journal.") boolean journal,
      @Doc("Also sends the message to syslog, with the facility daemon.") boolean syslog) {}

  private final LogSocket journal;
  private final LogSocket syslog;

  public MsgKind() {
    this(Path.of("/run/systemd/journal/socket"), Path.of("/dev/log"));
  }

  MsgKind(Path journalSocket, Path syslogSocket) {
    journal = new LogSocket("journal", journalSocket);
    syslog = new LogSocket("syslog", syslogSocket);
  }

  @Override
  public Finding check(Spec want, Context context) {
    if (context.cause() == Cause.RECHECK) {
      return Finding.inOrder();
    }
    // Tend's log is no part of the machine, so the check writes to it, and noop shows the message.
    if (LogMessage.priorityOf(want.priority()) <= LogMessage.priorityOf("warning")) {
      context.log().warn(want.body());
    } else {
      context.log().info(want.body());
    }
    String places = "log" + (want.journal() ? ", journal" : "") + (want.syslog() ? ", syslog" : "");
    return Finding.change(
            context.cause() == Cause.REFRESH ? Change.Verb.REFRESH : Change.Verb.UPDATE,
            List.of(Diff.of("message", Optional.empty(), places)),
            () -> send(want, context))
        .always();
  }

  private void send(Spec want, Context context) throws Failure, InterruptedException {
    Map<String, String> fields = new LinkedHashMap<>();
    want.fields().forEach((name, value) -> fields.put(name, context.mask(value)));
    LogMessage message =
        new LogMessage(context.mask(want.body()), LogMessage.priorityOf(want.priority()), fields);
    if (want.journal() && !journal.send(message.forJournal())) {
      throw journal.noListenerFailure();
    }
    // This only warns, since mgmt ignores the field, so its graphs set it where no syslog runs.
    if (want.syslog() && !syslog.send(message.forSyslog())) {
      context.log().warn(syslog.noListenerFailure().message());
    }
  }

  @Override
  public void validate(Spec want, Objections objections) {
    long size = want.body().getBytes(UTF_8).length;
    for (Map.Entry<String, String> field : want.fields().entrySet()) {
      String name = field.getKey();
      size += name.length() + field.getValue().getBytes(UTF_8).length;
      if (!name.matches("[A-Za-z0-9]\\w*")) {
        objections.reject(
            "fields", "the field \"" + name + "\" must be letters, digits and _, with no _ first");
      } else if (want.journal() && !name.matches("[A-Za-z]\\w{0,63}")) {
        objections.reject(
            "fields",
            "the journal would drop the field \"%s\"; start it with a letter and keep it to 64 characters"
                .formatted(name));
      }
    }
    if ((want.journal() || want.syslog()) && size > LARGEST_SENT) {
      objections.reject("body", "the journal and syslog take at most 128 KiB; shorten the message");
    }
  }
}
