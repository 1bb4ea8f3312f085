/**
 * RESP 2 and 3. Servers read with {@link dev.redoubt.protocol.resp.RequestReader} and write with
 * {@link dev.redoubt.protocol.resp.Reply}, neither of which allocates; tools and peers ask with
 * {@link dev.redoubt.protocol.resp.RespClient}. Each object belongs to one thread at a time.
 */
@NullMarked
package dev.redoubt.protocol.resp;

import org.jspecify.annotations.NullMarked;
