/**
 * Who may use the client port and the control port: see {@link dev.redoubt.protocol.auth.Gate}. Any
 * thread may ask.
 */
@NullMarked
package dev.redoubt.protocol.auth;

import org.jspecify.annotations.NullMarked;
