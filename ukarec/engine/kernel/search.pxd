import cython

ctypedef long long Cards

cdef Cards _SUIT, TRUMPS, _SPARE_BITS

cdef int count(Cards cards) noexcept
cdef Cards highest(Cards cards) noexcept
cdef Cards strongest(Cards cards) noexcept
cdef Cards weakest(Cards cards) noexcept
cdef Cards suit_of(Cards card) noexcept
cpdef Cards distinct(Cards cards, Cards rivals) noexcept

@cython.final
cdef class Layout:
    cdef readonly list places
    cdef readonly dict index_of
    cdef Cards[1280] _by_byte

    cpdef Cards ranked(self, Cards cards) noexcept

@cython.final
cdef class Position:
    cdef Layout layout
    cdef Cards[4] hands, _marked_hands
    cdef int[4] left
    cdef int makers, size, waiting, won, winner
    cdef readonly int turn
    cdef Cards on_table, gone, suit, best
    cdef bint _out_of_turn
    cdef (int, int, int, Cards, Cards, Cards, Cards, int) _marked
    cdef Cards[251] _bounds

    cdef void begin(self, int leader) noexcept
    cdef void forget(self) noexcept
    @cython.locals(seat=int)
    cpdef load(self, hands, int leader, trick)
    cdef void mark(self) noexcept
    cdef void rewind(self) noexcept
    cdef Cards legal(self) noexcept
    cdef void play(self, Cards card) noexcept
    cdef int _next_to_play(self, int seat, int tricks) noexcept
    cpdef int value(self, int guess) noexcept
    cdef bint can_reach(self, int total) noexcept
    @cython.locals(key=Cards, bounds=Cards, least=Cards, most=Cards, wanted=bint, result=bint)
    cdef bint _lead(self, int leader, int needed, int tricks) noexcept
    cdef int _last_winner(self, int leader) noexcept
    @cython.locals(makers=Cards, others=Cards, top=Cards, rest=Cards, sure=int)
    cdef int _by_top_trumps(self, Cards in_play, int tricks) noexcept
    @cython.locals(top=Cards, ahead=int, wanted=bint, result=bint)
    cdef bint _follow(
        self, int seat, int waiting, Cards suit, Cards best, int winner, int needed, int tricks, Cards in_play
    ) noexcept
