package io.bloomline.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PoolTest {
    private final Pool<Scratch> pool = new Pool<>(Scratch::new);

    private List<Scratch> borrow(int count) {
        return Stream.generate(pool::borrow).limit(count).toList();
    }

    @Test
    void anObjectIsLentAgainOnlyOnceItIsBack() {
        List<Scratch> first = borrow(3);
        assertThat(first).doesNotHaveDuplicates();
        first.get(1).close();
        assertThat(pool.borrow()).isSameAs(first.get(1));
        assertThat(pool.borrow()).isNotIn(first);
    }

    @Test
    void nothingIsMadeWhileAnObjectIsFree() {
        List<Scratch> first = borrow(3);
        first.forEach(Scratch::close);
        assertThat(borrow(3)).containsExactlyInAnyOrderElementsOf(first);
    }

    private static final class Scratch extends Pool.Item<Scratch> {}
}
