- skill: query_weather
  arguments: { location: Shanghai }
  result: { condition: rain, celsius: 8 }
- skill: query_weather
  arguments: { location: Beijing }
  result: { condition: sunny, celsius: -2 }
- skill: air_quality
  arguments: { location: Beijing }
  result: { aqi: 162, pm25: 76.5 }
