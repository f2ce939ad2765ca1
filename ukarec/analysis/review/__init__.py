"""Each decision judged by what its player could see, and the chances of winning a game."""
