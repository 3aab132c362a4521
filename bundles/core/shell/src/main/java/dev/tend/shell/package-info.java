/**
 * Joins Felix Gogo to the control socket, and adds Tend's commands. It takes the place of Gogo's
 * own shell bundle, which would read Tend's standard input and offers a telnet server. Depends on
 * the engine and on control.
 */
@Capability(namespace = "org.apache.felix.gogo", name = "shell.implementation", version = "1.0.0")
@Requirement(namespace = "org.apache.felix.gogo", name = "command.implementation")
@NullMarked
package dev.tend.shell;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
import org.osgi.annotation.bundle.Requirement;
