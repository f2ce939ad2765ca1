import cython

from ukarec.engine.kernel.search cimport TRUMPS, Cards, Layout, Position, count, highest, strongest, suit_of, weakest

cdef Cards _ACES

@cython.final
cdef class Scale:
    cdef Layout layout
    cdef Cards trumps
    cdef int void_bonus
    cdef Cards[3] side_suits
    cdef int[1280] _by_byte

    cpdef int strength(self, Cards cards) noexcept
    cdef Cards least_useful(self, Cards cards, Cards choices) noexcept

cdef double chance_above(int margin) noexcept
@cython.locals(masters=Cards)
cdef Cards _masters(Cards cards, Cards unseen) noexcept
@cython.locals(early=bint)
cdef Cards _makers_trump_lead(Position at, Cards trumps, Cards unseen, bint is_caller, bint alone) noexcept
cdef Cards _lead(Position at, Cards deck, int maker, bint alone) noexcept
@cython.locals(is_last=bint, allied=bint)
cdef Cards _follow(Position at) noexcept
cdef int play_out(Position at, Cards deck, int maker, bint alone) noexcept
