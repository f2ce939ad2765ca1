import cython

from ukarec.engine.kernel.habits cimport Scale, chance_above, play_out
from ukarec.engine.kernel.search cimport Cards, Position, count

cdef int _NOBODY, _NO_STRENGTH, _PATIENCE, _GIVE_UP
cdef unsigned long long _MULTIPLIER, _STATE_BITS
cdef double _UNLAWFUL, _ODD_DISCARD

@cython.final
cdef class Contract:
    cdef Position position
    cdef Scale scale
    cdef Cards deck
    cdef int maker, leader, active, _deal_number
    cdef public bint alone
    cdef public int taker, lone_defender, defend_at
    cdef public list lone_defences
    cdef public double[6] points, wins
    cdef readonly int[6] tally

@cython.final
cdef class Call:
    cdef readonly Contract together, alone
    cdef Cards needs, takes
    cdef int bonus

    cdef int strength(self, Cards cards) noexcept
    cdef bint is_open_to(self, Cards cards) noexcept

@cython.final
cdef class Turn:
    cdef int seat, call_at, alone_at, _best_strength
    cdef list calls
    cdef bint may_pass
    cdef public Call made
    cdef public bint went_alone

    @cython.locals(call=Call, best=Call)
    cdef Call favourite(self, Cards cards)
    cdef Contract choose(self, Cards cards, double mood)
    cdef double likelihood(self, Cards cards) except -1

@cython.final
cdef class Option:
    cdef list turns
    cdef Contract contract
    cdef Cards discard
    cdef int played
    cdef Cards[20] cards
    cdef readonly list points, wins

@cython.final
cdef class Dealer:
    cdef unsigned long long _state
    cdef Cards unseen, turn_up
    cdef Cards[4] known, barred
    cdef readonly Cards[4] hands, dealt
    cdef Cards[8] _kept
    cdef Cards[33] _pool
    cdef int[4] _order
    cdef int _seats, _pool_size
    cdef public list heard
    cdef public int taker
    cdef public Cards discard
    cdef public Scale scale

    cdef double random(self) noexcept
    @cython.locals(place=int)
    cdef Cards _card_from(self, Cards cards) noexcept
    cdef double _shuffle(self) noexcept
    cdef double _undo_exchange(self, Cards left) noexcept
    @cython.locals(turn=Turn)
    cpdef bint deal(self) except -1

@cython.final
cdef class Trial:
    cdef Dealer dealer
    cdef int seat, _deal_number
    cdef double open_share, win_if_thrown_in

    @cython.locals(option=Option)
    cpdef bint run(self, list options, int deals) except -1
    @cython.locals(turn=Turn)
    cdef Contract _bid(self, list turns)
    @cython.locals(defence=Contract, exchange=Cards)
    cdef Contract _start(self, Contract contract, Cards discard)
    cdef _try(self, Option option)
