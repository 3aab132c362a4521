/**
 * What a plugin may use besides the API; the built-in kinds have nothing more. The kit depends on
 * the API alone, and every Tend has it, so import it and do not embed it.
 *
 * <ul>
 *   <li>{@link dev.tend.kit.ChangeBuilder} compares properties and builds a change, and {@link
 *       dev.tend.kit.PropertyHistory} tells an undo what to put back.
 *   <li>{@link dev.tend.kit.CompositeChanges} makes one change of several.
 *   <li>{@link dev.tend.kit.SystemTool} runs a program of the system, and {@link
 *       dev.tend.kit.NativeLibrary} calls one of its libraries.
 *   <li>{@link dev.tend.kit.PollingWatch} watches what sends no events.
 * </ul>
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.tend.kit;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
